// Holds a document whose vocabulary or occurrences do not fit in memory. Each time the inverter is
// full, it spills the words so far as one sorted run, which is about as compact as their folded
// text. The runs are merged as the segment is written.
//
//   run = for each word: 2 * its size + (tf > 1), its bytes, tf unless it is 1, and any positions,
//         as postings.h has them
#pragma once

#include "base/heap.h"
#include "invert/vocabulary.h"

typedef struct {
    size_t start;            // in the spill's bytes
    uint32_t first_position; // which its positions count from
    ByteReader rest;
    Bytes word;
    uint32_t tf;
} SpilledRun;

typedef struct {
    Buffer bytes;
    ARRAY(SpilledRun) runs;
    Heap heap; // of the runs that have words left
} Spill;

// Sorts one or more words, and adds them as a run. Leaves gaps for their positions: each word's
// position_bytes becomes the offset of its gap from the address returned. NULL on failure.
uint8_t *spill_add_run(Task *task, Spill *spill, Vocabulary *vocabulary, Numbers *words,
                       uint32_t first_position);
void spill_free(Spill *spill);

bool spill_start_reading(Task *task, Spill *spill);

// The run with the least word, or the earliest of them; NULL at the end. Read that word's
// positions from `rest`, and then call spill_advance.
static inline SpilledRun *spill_top(const Spill *spill) {
    return spill->heap.count > 0 ? spill->heap.items[0] : NULL;
}

void spill_advance(Spill *spill);
