// Sorts a vocabulary's words: a radix sort on eight bytes at a time, held beside each word's
// number so that it rarely has to visit the word.
#pragma once

#include "invert/vocabulary.h"

typedef struct {
    uint64_t digits; // eight bytes of the word, the first on top
    const Word *word;
} SortItem;

// Puts words' numbers in the order of their bytes. `scratch` has room for as many items.
bool words_sort(Task *task, const Vocabulary *vocabulary, uint32_t *numbers, size_t count,
                SortItem *scratch);
