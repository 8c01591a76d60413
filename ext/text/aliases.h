// An alias is a hidden word that is indexed at a token's position, where its word is not enough to
// find it by. There are two kinds.
//
// Punctuation between two characters of an unspaced script has no word, and the alias FF FF.
//
// Under `accents=fold` a word is stemmed before it is folded, since stemmers rely on accents. The
// same word without its accents can then have another stem, its plain stem. Two words match if they
// share either stem, so where the two differ the token has the alias
//
//   FF FF, the plain stem, FF, the indexed stem
//
// A search for some stems takes those words, and the aliases whose plain stem is among them and
// whose indexed stem is not. So it counts no occurrence twice, even without positions.
#pragma once

#include "base/buffer.h"

#define PUNCTUATION_ALIAS bytes_of("\xff\xff")

typedef struct {
    Bytes plain, indexed;
} Stems;

size_t alias_size(size_t plain_size, size_t indexed_size);
// With no indexed stem, this gives the start of every alias that has the plain one.
bool alias_append(Task *task, Buffer *out, Stems stems);
// The plain stem in a word's alias; empty if the alias is.
Bytes alias_plain_stem(Bytes alias, Bytes word);
