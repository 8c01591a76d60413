#include "store/postings.h"

void postings_open(PostingsCursor *cursor, const Member *member) {
    cursor->member = member;
    cursor->blocks = cursor->skips = stream_reader(member->segment, STREAM_POSTINGS);
    cursor->positions = stream_reader(member->segment, STREAM_POSITIONS);
    postings_start(cursor, &(WordEntry){0});
}

void postings_close(PostingsCursor *cursor) {
    stream_close(&cursor->blocks);
    stream_close(&cursor->skips);
    stream_close(&cursor->positions);
}

void postings_start(PostingsCursor *cursor, const WordEntry *entry) {
    cursor->entry = *entry;
    cursor->block_count = (entry->df + POSTINGS_BLOCK - 1) / POSTINGS_BLOCK;
    cursor->document = cursor->next_block = cursor->bounded_block = cursor->at = cursor->count = 0;
    cursor->deleted_hint = 0;
}

// A lone block has no stored entry, so it gets one that bounds nothing.
static SkipEntry skip_entry(Task *task, PostingsCursor *cursor, uint32_t block) {
    Extent postings = cursor->entry.postings;
    SkipEntry skip = {{NO_MORE_DOCUMENTS - 1, INT32_MAX, 0}, (uint32_t)postings.size, 0};
    if (cursor->block_count == 1)
        return skip;
    uint64_t from_end = (uint64_t)(cursor->block_count - block) * sizeof skip;
    const uint8_t *stored =
        stream_peek(task, &cursor->skips, postings.offset + postings.size - from_end, sizeof skip);
    if (stored)
        memcpy(&skip, stored, sizeof skip);
    return skip;
}

// The first block from `from` on that reaches `target`, or the number of blocks.
static uint32_t find_block(Task *task, PostingsCursor *cursor, uint32_t from, uint32_t target) {
    uint32_t end = from;
    for (uint32_t step = 1;
         end < cursor->block_count && skip_entry(task, cursor, end).bound.last_document < target;
         step *= 2) {
        from = end + 1;
        end = MIN(cursor->block_count, end + step);
    }
    while (from < end) {
        uint32_t middle = from + (end - from) / 2;
        if (skip_entry(task, cursor, middle).bound.last_document < target)
            from = middle + 1;
        else
            end = middle;
    }
    return from;
}

static bool unpack_block(Task *task, PostingsCursor *cursor, Extent extent, uint64_t next) {
    const uint8_t *block = stream_peek(task, &cursor->blocks, extent.offset, extent.size);
    if (!block)
        return false;
    unsigned gap_width = block[0], tf_width = block[1];
    uint32_t count = cursor->count;
    if (gap_width > 31 || tf_width > 31 ||
        extent.size != 2 + packed_size(count, gap_width) + packed_size(count, tf_width))
        return task_corrupt(task, "a block of postings");
    for (uint32_t i = 0; i < count; i++) {
        next += bits_get(block + 2, i, gap_width);
        cursor->documents[i] = (uint32_t)next++;
    }
    cursor->packed_tfs = block + 2 + packed_size(count, gap_width);
    cursor->tf_width = tf_width;
    return next <= cursor->member->segment->summary.documents ||
           task_corrupt(task, "a posting names no document");
}

static bool load_block(Task *task, PostingsCursor *cursor, uint32_t block) {
    const WordEntry *entry = &cursor->entry;
    SkipEntry before = block > 0 ? skip_entry(task, cursor, block - 1) : (SkipEntry){0};
    cursor->next_block = block + 1;
    cursor->at = cursor->positions_at = 0;
    cursor->count = MIN(POSTINGS_BLOCK, entry->df - block * POSTINGS_BLOCK);
    cursor->positions_offset = entry->positions.offset + before.positions_end;
    if (entry->df == 1) {
        cursor->documents[0] = entry->only_document;
        cursor->packed_tfs = NULL;
        return task_ok(task);
    }
    Extent extent = {entry->postings.offset + before.postings_end,
                     skip_entry(task, cursor, block).postings_end - before.postings_end};
    uint64_t first = block > 0 ? (uint64_t)before.bound.last_document + 1 : 0;
    return task_ok(task) && unpack_block(task, cursor, extent, first);
}

static uint32_t seek_any(Task *task, PostingsCursor *cursor, uint32_t target) {
    while (cursor->count == 0 || cursor->documents[cursor->count - 1] < target) {
        uint32_t block = find_block(task, cursor, cursor->next_block, target);
        if (block >= cursor->block_count || !load_block(task, cursor, block)) {
            cursor->next_block = cursor->block_count;
            cursor->count = 0;
            return cursor->document = NO_MORE_DOCUMENTS;
        }
    }
    uint32_t at = cursor->at;
    while (at + 8 < cursor->count && cursor->documents[at + 8] < target)
        at += 8;
    while (cursor->documents[at] < target)
        at++;
    cursor->at = at;
    return cursor->document = cursor->documents[at];
}

uint32_t postings_seek(Task *task, PostingsCursor *cursor, uint32_t target) {
    uint32_t document = seek_any(task, cursor, target);
    while (member_has_deleted(cursor->member, document, &cursor->deleted_hint))
        document = seek_any(task, cursor, document + 1);
    return document;
}

BlockBound postings_bound(Task *task, PostingsCursor *cursor, uint32_t target) {
    cursor->bounded_block = find_block(task, cursor, cursor->bounded_block, target);
    if (cursor->bounded_block >= cursor->block_count)
        return (BlockBound){NO_MORE_DOCUMENTS - 1, 0, 0};
    return skip_entry(task, cursor, cursor->bounded_block).bound;
}

WordCounts postings_count_live(Task *task, PostingsCursor *cursor, const WordEntry *entry) {
    WordCounts counts = {entry->df, entry->total};
    const Deletions *deleted = cursor->member->deleted;
    postings_start(cursor, entry);
    for (size_t i = 0; deleted && i < deleted->count;) {
        uint32_t document = seek_any(task, cursor, deleted->documents[i]);
        if (document == deleted->documents[i]) {
            counts.df--;
            counts.total -= postings_tf(cursor);
        }
        i = first_at_least(deleted->documents, i + 1, deleted->count, document);
    }
    postings_start(cursor, entry);
    return counts;
}
