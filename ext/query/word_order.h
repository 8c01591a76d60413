// A document's words by position, rebuilt from its postings. Joins such as "the five words around
// each hit" ask for the same few documents again and again, so the result is cached.
#pragma once

#include "query/row_scan.h"

// A new reference, or NULL on failure. `file` is one of the scan's lanes, on a live document. The
// scan has to be started again afterwards.
Chunk *word_order_load(Task *task, ChunkCache *cache, RowScan *scan, FileLane *file);

// Whether an order that the caller still holds, or NULL, is that of the lane's document. The cache
// does not keep one that is larger than itself.
bool word_order_is_of(const Chunk *order, const FileLane *file);

// A handle is 1 more than the offset of a word among the document's sorted words, so handles
// compare as the words do. 0 stands for a position that has no indexed word.
static inline uint32_t word_order_handle(const Chunk *order, uint32_t position) {
    return load_u32(order->bytes + (size_t)position * sizeof(uint32_t));
}

static inline Bytes word_order_word(const Chunk *order, size_t position_count, uint32_t handle) {
    ByteReader in = reader_of(bytes_from((Bytes){order->bytes, order->size},
                                         position_count * sizeof(uint32_t) + handle - 1));
    return read_sized(&in);
}
