// Unicode normalisation of one word.
#pragma once

#include "base/buffer.h"

typedef ARRAY(int32_t) CodePoints;

// Both append to `out`, and work in `scratch`.

// NFKC case folding. Of a huge word, it folds only a little more than MAX_WORD_BYTES.
bool fold_case(Task *task, CodePoints *scratch, Bytes word, bool straighten_apostrophes,
               Buffer *out);
bool fold_accents(Task *task, CodePoints *scratch, Bytes word, Buffer *out);
