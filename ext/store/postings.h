// A word's postings: the documents that hold it, how often, and where.
//
//   postings  = blocks, and then a skip entry for each if there are several
//   block     = gap width, tf width, the packed gaps between documents, the packed tf - 1
//   positions = for each document in turn, tf varints: the first position, and then differences
//
// A word of one document has no postings: its dictionary entry names the document.
#pragma once

#include "base/bitpack.h"
#include "store/dictionary.h"
#include "store/snapshot.h"

// A score rises with tf and falls with file_total / tf, whatever the mean length becomes, so these
// bound every score in a block.
typedef struct {
    uint32_t last_document, greatest_tf, least_total_per_tf;
} BlockBound;

typedef struct {
    BlockBound bound;
    uint32_t postings_end; // both from the start of the word's
    uint64_t positions_end;
} SkipEntry;

_Static_assert(sizeof(SkipEntry) == 24, "skip entries are stored as they lie in memory");

typedef struct {
    StreamWriter *postings, *positions;
    const uint32_t *file_totals; // of every document in the segment
    WordEntry entry;
    uint32_t next_document; // the least that the open block could start with
    size_t count;
    uint32_t documents[POSTINGS_BLOCK], tfs[POSTINGS_BLOCK];
    ARRAY(SkipEntry) skips;
} PostingsWriter;

void postings_begin(PostingsWriter *writer);
void postings_write_block(Task *task, PostingsWriter *writer, bool needs_skip_entry);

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

// Visits a word's live documents in order. After a failure it has no more.
typedef struct {
    const Member *member;
    StreamReader blocks, skips, positions;
    WordEntry entry;
    uint32_t document;
    uint32_t block_count, next_block, bounded_block;
    uint32_t at, count; // within the block
    const uint8_t *packed_tfs;
    unsigned tf_width;
    size_t deleted_hint;
    uint32_t positions_at; // the posting whose positions start at positions_offset
    uint64_t positions_offset;
    uint32_t documents[POSTINGS_BLOCK];
} PostingsCursor;

void postings_open(PostingsCursor *cursor, const Member *member);
void postings_close(PostingsCursor *cursor);

// Turns to a word. The cursor is on no document until the first seek.
void postings_start(PostingsCursor *cursor, const WordEntry *entry);

// Moves forward to the first document that is at least `target`, or to NO_MORE_DOCUMENTS.
uint32_t postings_seek(Task *task, PostingsCursor *cursor, uint32_t target);

static inline uint32_t postings_next(Task *task, PostingsCursor *cursor) {
    if (cursor->at + 1 < cursor->count && !cursor->member->deleted)
        return cursor->document = cursor->documents[++cursor->at];
    return postings_seek(task, cursor, cursor->document + 1);
}

static inline uint32_t postings_tf_at(const PostingsCursor *cursor, uint32_t at) {
    return cursor->packed_tfs ? bits_get(cursor->packed_tfs, at, cursor->tf_width) + 1
                              : (uint32_t)cursor->entry.total;
}

static inline uint32_t postings_tf(const PostingsCursor *cursor) {
    return postings_tf_at(cursor, cursor->at);
}

// The bound of the block where `target` would lie, without decoding it. Targets must not fall.
BlockBound postings_bound(Task *task, PostingsCursor *cursor, uint32_t target);

typedef struct {
    uint64_t df, total;
} WordCounts;

// The word's counts without the deleted documents. Leaves the cursor as postings_start does.
WordCounts postings_count_live(Task *task, PostingsCursor *cursor, const WordEntry *entry);

// One of these may be called, once, on each document.
bool postings_positions(Task *task, PostingsCursor *cursor, Numbers *positions);
bool postings_copy_positions(Task *task, PostingsCursor *cursor, StreamWriter *out);
