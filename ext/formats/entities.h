// HTML's named characters, for the parsers that do not know them all.
#pragma once

#include "base/bytes.h"

enum { ENTITY_TEXT_BYTES = 8 };

// The character that `&name;` stands for, which is written to `out` with a final NUL. It is U+FFFD
// if the name is not known, so that no name is taken for a word.
Bytes entity_text(const char *name, uint8_t out[static ENTITY_TEXT_BYTES]);
