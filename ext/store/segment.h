// A segment is a complete, unchanging index of some documents. Its chunks are rows of the store or,
// for the pending documents of a live index, stay in memory.
#pragma once

#include "store/format.h"
#include "store/store.h"

// Sums over documents.
typedef struct {
    uint64_t files, skipped; // `indexed`, and the rest
    uint64_t tokens;
    uint64_t rows;   // of a source table
    uint64_t weight; // an estimate of the bytes they take
} Totals;

void totals_add(Totals *totals, Totals more);
void totals_subtract(Totals *totals, Totals less);
void totals_write(Task *task, Buffer *out, Totals totals);
Totals totals_read(ByteReader *in);

typedef struct {
    uint64_t salt; // random: names the segment, and seeds its checksums
    uint32_t documents, words;
    uint64_t dictionary_root;
    uint64_t stream_size[STREAM_COUNT];
    Totals totals;
} SegmentSummary;

void summary_write(Task *task, Buffer *out, const SegmentSummary *summary);
SegmentSummary summary_read(ByteReader *in);

typedef struct {
    int references;
    SegmentSummary summary;
    Store *store; // NULL for a segment in memory
    uint32_t number;
    ARRAY(Chunk *) held[STREAM_COUNT];
} Segment;

// With one reference, the caller's. NULL on failure.
Segment *segment_create(Task *task, Store *store, uint32_t number, uint64_t salt);
void segment_release(Segment *segment);

uint64_t segment_bytes(const Segment *segment);

// A new reference to a chunk that lies within the stream, or NULL on failure.
Chunk *segment_chunk(Task *task, const Segment *segment, Stream stream, uint64_t number);
