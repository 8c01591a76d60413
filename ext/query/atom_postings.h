// A query's atoms, looked up in every segment.
//
// An atom may stand for a million words, so it gets no cursor for each. Their postings are added
// up once, a word at a time, into one list; that also gives the df, which scoring needs first.
#pragma once

#include "query/query.h"
#include "store/word_scan.h"

// Neighbours in a dictionary, by ordinal. A prefix needs one run, however many words it has.
typedef struct {
    uint32_t first, end;
} WordRun;

// An atom in one segment.
typedef struct {
    ARRAY(WordRun) words;
    uint32_t word_count;
    WordEntry entry;        // if there is one word
    Numbers documents, tfs; // if there are more; live documents only
    // Their positions, gathered when first asked for.
    uint32_t *positions;
    size_t *position_ends;
    // The positions in one document. A query may name an atom thousands of times, so its cursors
    // share these. For several words, they are a view of the gathered ones.
    uint32_t current_document;
    Numbers current;
} AtomPostings;

typedef struct {
    const Atoms *wanted;
    size_t atom_count;
    WordScan scan;
    AtomPostings *postings;  // by member, then atom
    uint64_t *df;            // by atom, over all members
    Numbers by_document;     // scratch, all zero between uses
    ARRAY(uint64_t) touched; // a bit for each document with a sum in `by_document`
} SnapshotAtoms;

bool snapshot_atoms_open(Task *task, SnapshotAtoms *atoms, const Query *query,
                         const Snapshot *snapshot);
void snapshot_atoms_close(SnapshotAtoms *atoms);
// Frees the positions gathered for one member.
void snapshot_atoms_forget_positions(SnapshotAtoms *atoms, uint32_t member);

// Visits an atom's live documents in one segment. It is on no document until the first seek.
typedef struct {
    SnapshotAtoms *atoms;
    uint32_t member;
    AtomPostings *source;
    size_t at;           // in `source->documents`, if there are several words
    PostingsCursor word; // if there is one
} AtomCursor;

void atom_cursor_open(AtomCursor *cursor, SnapshotAtoms *atoms, uint32_t member, uint32_t atom);
void atom_cursor_close(AtomCursor *cursor);

static inline bool atom_is_one_word(const AtomCursor *cursor) {
    return cursor->source->word_count == 1;
}

static inline uint64_t atom_size(const AtomCursor *cursor) {
    return atom_is_one_word(cursor) ? cursor->source->entry.df : cursor->source->documents.count;
}

static inline uint32_t atom_seek(Task *task, AtomCursor *cursor, uint32_t target) {
    if (atom_is_one_word(cursor))
        return postings_seek(task, &cursor->word, target);
    const Numbers *documents = &cursor->source->documents;
    cursor->at = first_at_least(documents->items, cursor->at, documents->count, target);
    return cursor->at < documents->count ? documents->items[cursor->at] : NO_MORE_DOCUMENTS;
}

// The cursor must be on a document.
static inline uint32_t atom_next(Task *task, AtomCursor *cursor) {
    if (atom_is_one_word(cursor))
        return postings_next(task, &cursor->word);
    const Numbers *documents = &cursor->source->documents;
    return ++cursor->at < documents->count ? documents->items[cursor->at] : NO_MORE_DOCUMENTS;
}

static inline uint32_t atom_tf(const AtomCursor *cursor) {
    return atom_is_one_word(cursor) ? postings_tf(&cursor->word)
                                    : cursor->source->tfs.items[cursor->at];
}

// As postings_bound. Several words have no blocks, so their bound rules nothing out.
BlockBound atom_bound(Task *task, AtomCursor *cursor, uint32_t target);
// In the current document, which must not be before one already asked about. Empty on failure.
const Numbers *atom_positions(Task *task, AtomCursor *cursor);
