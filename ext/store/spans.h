// A document's table from position to byte span. A second number on every occurrence would double
// the positions; here a word costs little more than four bits, and searches never read it.
//
//   table   = blocks, and then where each but the last ends, in 4 bytes
//   block   = first offset × 2 + whether there are slacks, steps, slacks
//   steps   = nibbles: from each offset to the next
//   slacks  = nibbles: each span's length less its word's size, zigzag-coded
//   nibbles = two values a byte, low first; each 15 is then completed by a varint to add to it
#pragma once

#include "store/documents.h"

typedef struct {
    StreamWriter *stream;
    uint64_t start;
    size_t count;
    uint32_t offsets[SPANS_BLOCK], slacks[SPANS_BLOCK];
    Numbers block_ends;
} SpanWriter;

typedef struct {
    const uint32_t *offsets, *lengths;
    const uint32_t *word_sizes; // 0 where no word is indexed
    size_t count;
    uint32_t base; // added to the offsets
} SpanBatch;

void spans_begin(SpanWriter *writer, StreamWriter *stream);
bool spans_add(Task *task, SpanWriter *writer, SpanBatch batch);
Extent spans_end(Task *task, SpanWriter *writer);

typedef struct {
    uint32_t offset, length;
} Span;

typedef struct {
    StreamReader stream;
    bool has_block;
    uint64_t table_offset; // these two say which block is decoded
    uint32_t block;
    uint32_t offsets[SPANS_BLOCK + 1], slacks[SPANS_BLOCK + 1];
} SpanReader;

static inline void span_reader_open(SpanReader *reader, const Segment *segment) {
    reader->stream = stream_reader(segment, STREAM_SPANS);
    reader->has_block = false;
}

Span span_at(Task *task, SpanReader *reader, const Document *document, uint32_t position,
             size_t word_size);
