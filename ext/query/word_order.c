#include "query/word_order.h"

// Above every chunk's place, so that these share the cache with chunks.
#define WORD_ORDER_PLACE (UINT64_C(1) << 32)

typedef struct {
    Numbers handles, positions;
    Buffer words;
} Draft;

static void place_word(Task *task, Draft *draft, RowScan *scan, uint32_t position_count) {
    Numbers *handles = &draft->handles;
    uint32_t handle = (uint32_t)draft->words.size + 1;
    buffer_append_sized(task, &draft->words, word_scan_word(&scan->words));
    postings_positions(task, row_postings(scan), &draft->positions);
    if (draft->words.size >= UINT32_MAX)
        task_fail(task, SQLITE_TOOBIG, "a document's words take more than 4 GiB");
    for (size_t i = 0; i < draft->positions.count && task_ok(task); i++) {
        uint32_t position = draft->positions.items[i];
        if (position < position_count)
            handles->items[position] = handle;
        else
            task_corrupt(task, "a position lies past its file's end");
    }
}

static Chunk *rebuild(Task *task, RowScan *scan, const Document *document) {
    uint32_t position_count = document->position_count;
    Draft draft = {.handles.items = allocate(task, position_count, sizeof(uint32_t))};
    WordRanges all = {0};
    StringList key = {0};
    if (string_list_add(task, &key, document->key) && ranges_reset(task, &all) &&
        ranges_add_prefix(task, &all, (Bytes){0}) && row_scan_start(task, scan, &all, &key))
        while (row_scan_next(task, scan) && task_poll(task))
            place_word(task, &draft, scan, position_count);
    Buffer whole = {0};
    if (task_ok(task))
        buffer_append(
            task, &whole,
            (Bytes){(const uint8_t *)draft.handles.items, position_count * sizeof(uint32_t)});
    buffer_append(task, &whole, buffer_bytes(&draft.words));
    ARRAY_FREE(&draft.handles);
    Chunk *order = chunk_create(task, buffer_bytes(&whole));
    buffer_free(&whole);
    buffer_free(&draft.words);
    ARRAY_FREE(&draft.positions);
    ranges_free(&all);
    string_list_free(&key);
    return order;
}

Chunk *word_order_load(Task *task, ChunkCache *cache, RowScan *scan, FileLane *file) {
    uint64_t salt = file->member->segment->summary.salt;
    uint64_t place = WORD_ORDER_PLACE + file->address.document;
    Chunk *order = cache_find(cache, salt, place);
    if (order)
        return order;
    Document document = file_lane_read(task, file);
    if (document.position_count > 0 && document.spans.size == 0)
        task_corrupt(task, "a file's offsets");
    order = task_ok(task) ? rebuild(task, scan, &document) : NULL;
    if (order)
        cache_add(task, cache, order, salt, place);
    return order;
}
