// Splits a term's text into words, where stars and, under SYNTAX_PATTERN, other wildcards have a
// meaning that the index's tokenizer does not know.
#pragma once

#include "syntax/typed_words.h"

// As typed_words_add. `has_star` says that one followed the text.
WordRange wildcards_add_words(Task *task, TypedWords *words, Bytes text, bool is_quoted,
                              bool has_star);
