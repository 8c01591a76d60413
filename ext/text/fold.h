// Unicode normalisation of one word.
#pragma once

#include "base/buffer.h"

typedef ARRAY(int32_t) CodePoints;

enum { TATWEEL = 0x0640 }; // stretches an Arabic word, and is no letter of it

typedef struct {
    CodePoints decomposed, folded;
} FoldScratch;

void fold_scratch_free(FoldScratch *scratch);

// Both append to `out`, and work in `scratch`.

// NFKC case folding. Of a huge word, it folds only a little more than MAX_WORD_BYTES.
bool fold_case(Task *task, FoldScratch *scratch, Bytes word, bool straighten_apostrophes,
               Buffer *out);
// What `accents=fold` does to a word whose case is folded.
bool fold_accents(Task *task, FoldScratch *scratch, Bytes word, Buffer *out);
