#include "query/word_order.h"

// Word orders are kept in the cache of chunks, under ids above any that a stored chunk has.
#define FIRST_WORD_ORDER_ID (UINT64_C(1) << 32)

typedef struct {
    Numbers positions;
    Buffer whole; // a handle for each position, and then the words
} Draft;

static void record_word(Task *task, Draft *draft, RowScan *scan, uint32_t position_count) {
    size_t words_start = position_count * sizeof(uint32_t);
    uint32_t handle = (uint32_t)(draft->whole.size - words_start) + 1;
    buffer_append_sized(task, &draft->whole, word_scan_word(&scan->words));
    postings_positions(task, row_postings(scan), &draft->positions);
    if (draft->whole.size - words_start >= UINT32_MAX)
        task_fail(task, SQLITE_TOOBIG, "a document's words take more than 4 GiB");
    for (size_t i = 0; i < draft->positions.count && task_tick(task, i); i++) {
        uint32_t position = draft->positions.items[i];
        if (position < position_count)
            memcpy(draft->whole.data + position * sizeof handle, &handle, sizeof handle);
        else
            task_corrupt(task, "a position lies past its file's end");
    }
}

static Chunk *rebuild(Task *task, RowScan *scan, const Document *document) {
    uint32_t position_count = document->position_count;
    size_t size = position_count * sizeof(uint32_t);
    Draft draft = {.whole = {allocate(task, size + PADDING, 1), size, size + PADDING}};
    WordRanges all = {0};
    StringList key = {0};
    if (string_list_add(task, &key, document->key) && ranges_reset(task, &all) &&
        ranges_add_prefix(task, &all, (Bytes){0}) && row_scan_start(task, scan, &all, &key))
        while (row_scan_next(task, scan) && task_poll(task))
            record_word(task, &draft, scan, position_count);
    ARRAY_FREE(&draft.positions);
    Chunk *order = chunk_create(task, buffer_bytes(&draft.whole));
    buffer_free(&draft.whole);
    ranges_free(&all);
    string_list_free(&key);
    return order;
}

Chunk *word_order_load(Task *task, ChunkCache *cache, RowScan *scan, FileLane *file) {
    uint64_t salt = file->member->segment->summary.salt;
    uint64_t id = FIRST_WORD_ORDER_ID + file->address.document;
    Chunk *order = cache_find(cache, salt, id);
    if (order)
        return order;
    Document document = file_lane_read(task, file);
    if (document.position_count > 0 && document.spans.size == 0)
        task_corrupt(task, "a file's offsets");
    order = task_ok(task) ? rebuild(task, scan, &document) : NULL;
    if (order)
        cache_add(task, cache, order, salt, id);
    return order;
}

bool word_order_is_of(const Chunk *order, const FileLane *file) {
    return order && order->salt == file->member->segment->summary.salt &&
           order->id == FIRST_WORD_ORDER_ID + file->address.document;
}
