// What a connection adds to a live index's stored snapshot: the pending documents, in memory.
//
// Each is indexed once. We remember the log's rows that we have taken in, in order. If the newest
// is still there, with its stamp, then so is all history up to it, and only later rows are news. If
// it is gone, rolled back or written again, we read its key again and try the one before.
#pragma once

#include "live/baseline.h"
#include "live/catch_up.h"

typedef struct {
    int64_t id, stamp;
} Note;

typedef struct {
    sqlite3_stmt *read_version, *read_note, *read_new_notes, *count_notes;
    Snapshot *snapshot; // NULL until the first read
    int64_t schema_version;
    Baseline baseline;
    bool has_baseline; // the baseline is current
    bool schema_may_be_uncommitted;
    bool has_shape;
    Shape shape;
    ARRAY(Note) notes;
    StringList note_keys;
    // Keys that were read inside a transaction, with no note to vouch for them. A rollback may have
    // undone whatever changed them, so they are read again whenever a note is gone.
    StringList tentative;
} Live;

// The stored snapshot with the source's changes; a new reference, or NULL on failure.
Snapshot *live_snapshot(Task *task, Live *live, Setup *setup, Store *store, Snapshot *stored);
void live_forget(Live *live);
void live_close(Live *live);

// Reads the shape, and fails unless the source is still a table with the columns that are used.
bool live_source_shape(Task *task, const Setup *setup, sqlite3 *db, Shape *shape);

// How many keys the log names.
uint64_t log_count(Task *task, Live *live, const Store *store);

// Adds the keys that the log has after the given id, and their notes if asked.
bool log_read(Task *task, Live *live, const Store *store, int64_t after, StringList *keys,
              bool keeps_notes);
