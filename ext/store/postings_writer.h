// Writes words' postings, in the form that postings.h describes.
#pragma once

#include "store/column_counts.h"
#include "store/dictionary.h"
#include "store/lengths.h"
#include "store/skips.h"

typedef struct {
    StreamWriter *postings, *positions;
    const LengthTable *lengths; // of every document in the segment
    WordEntry entry;
    // The open block:
    uint32_t next_document; // the least that it could start with
    uint64_t positions_start;
    size_t count;
    uint32_t documents[POSTINGS_BLOCK], tfs[POSTINGS_BLOCK];
    ColumnCounts by_column;
    SkipWriter skips;
} PostingsWriter;

void postings_writer_free(PostingsWriter *writer);

void postings_begin(PostingsWriter *writer);
void postings_write_block(Task *task, PostingsWriter *writer, bool needs_skip_entry);

// In a segment of several columns, this says where the next posting's occurrences lie.
static inline void postings_count_in_column(Task *task, PostingsWriter *writer, uint32_t column,
                                            uint32_t tf) {
    uint32_t *row = column_counts_row(task, &writer->by_column, column);
    if (row)
        row[writer->count] += tf;
}

// Write the document's positions to their stream first.
static inline void postings_add(Task *task, PostingsWriter *writer, uint32_t document,
                                uint32_t tf) {
    writer->documents[writer->count] = document;
    writer->tfs[writer->count] = tf;
    writer->entry.df++;
    writer->entry.total += tf;
    if (++writer->count == POSTINGS_BLOCK)
        postings_write_block(task, writer, true);
}

// Completes `writer->entry`.
bool postings_end(Task *task, PostingsWriter *writer);
