// Finds where a query has the words of a synonym.
#pragma once

#include "syntax/typed_words.h"

// How many words synonyms, splits and joins may add to a query.
enum { MAX_ADDED_WORDS = 100000 };

// Words of one term, and others that may take their place. A synonym whose words run over several
// terms is a rewrite in each.
typedef struct {
    WordRange from, to;
} Rewrite;

typedef ARRAY(Rewrite) Rewrites;

// Reads the rules' synonyms, if any, and adds the words that they mean to the list. The rewrites
// are in the order of their first words.
bool synonyms_find(Task *task, TypedWords *words, Rewrites *rewrites);

// Fails if that is too many.
bool allow_added_words(Task *task, size_t count);
