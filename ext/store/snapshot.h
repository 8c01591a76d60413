// A snapshot is one state of an index: its segments, and which of their documents are deleted.
// It never changes once it is in use, and its stored form is the manifest.
#pragma once

#include "store/segment.h"

typedef struct {
    int references;
    size_t count;
    uint32_t documents[]; // ascending
} Deletions;

// A segment as one snapshot sees it.
typedef struct {
    Segment *segment;
    Deletions *deleted; // or NULL
    Totals live;
    uint64_t *column_tokens; // the live ones in each column; NULL if the segment has one
    bool is_new;             // written by the revision that is making this snapshot
} Member;

typedef struct {
    int references;
    ARRAY(Member) members;
    ARRAY(uint64_t) archives; // the stamps of those whose members it holds, ascending
    uint64_t options_hash;    // ties the manifest to the options that made its words
    uint64_t manifest_hash;   // equal for equal stored states
    bool has_garbage;         // a cursor kept some unlisted segments from being deleted
} Snapshot;

// `*hint` starts at 0, and makes ascending questions cheap.
static inline bool member_has_deleted(const Member *member, uint32_t document, size_t *hint) {
    const Deletions *deleted = member->deleted;
    if (!deleted)
        return false;
    *hint = first_at_least(deleted->documents, *hint, deleted->count, document);
    return *hint < deleted->count && deleted->documents[*hint] == document;
}

static inline uint64_t member_column_tokens(const Member *member, uint32_t column) {
    return column >= member->segment->summary.columns ? 0
           : member->column_tokens                    ? member->column_tokens[column]
                                                      : member->live.tokens;
}

bool member_read_column_tokens(Task *task, Member *member, ByteReader *in);

// Deletes more documents. They are ascending, and live until now.
bool member_delete(Task *task, Member *member, const Numbers *documents);
// Estimates of how much of the segment is not deleted.
double member_live_share(const Member *member);
double member_live_bytes(const Member *member);
void member_release(Member *member);

// With one reference, the caller's. A copy of nothing is empty. NULL on failure.
Snapshot *snapshot_copy(Task *task, const Snapshot *original);

static inline Snapshot *snapshot_retain(Snapshot *snapshot) {
    snapshot->references++;
    return snapshot;
}

void snapshot_release(Snapshot *snapshot);
Totals snapshot_totals(const Snapshot *snapshot);
bool snapshot_has_archive(const Snapshot *snapshot, uint64_t stamp);

// Reads the manifest. If that is still the one that `known` came from, returns `known`, retained.
Snapshot *snapshot_load(Task *task, Store *store, Snapshot *known);
bool snapshot_save(Task *task, Store *store, Snapshot *snapshot);

// A pin holds a snapshot for a cursor, and keeps this connection from deleting its segments.
typedef struct Pin {
    struct Pin *next;
    Snapshot *snapshot;
} Pin;

void pin_set(Pin *pin, Store *store, Snapshot *snapshot);
void pin_clear(Pin *pin, Store *store);
