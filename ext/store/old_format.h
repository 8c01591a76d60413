// Where the segments of an earlier format differ from today's, the readers here call these. The
// code behind them lives in that format's own folder. Such segments are never written.
#pragma once

#include "store/postings.h"

struct OldFormat {
    SegmentSummary (*read_summary)(ByteReader *in);
    // The first block of postings, from `from` on, that reaches `target`; or the number of blocks.
    uint32_t (*find_block)(Task *task, PostingsCursor *cursor, uint32_t from, uint32_t target);
    // Fills in the block's documents, its run of counts, and where its positions start.
    bool (*read_block)(Task *task, PostingsCursor *cursor, uint32_t block);
    // Fills in `cursor->by_column`, which is empty.
    bool (*count_columns)(Task *task, PostingsCursor *cursor);
};
