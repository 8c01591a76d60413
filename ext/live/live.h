// What a connection adds to a live index's stored snapshot: the pending documents, in memory.
//
// Each is indexed once. We remember the log's last row as of each read. While that row is there,
// with its nonce, so is all history up to it, and only later rows are news. If a rollback has taken
// it away, the keys of that read are read again, and the read before it is tried.
#pragma once

#include "live/catch_up.h"
#include "live/following.h"

// A read that took in news within a write transaction.
typedef struct {
    LogRow last_row;
    size_t first_key; // in `read_keys`
} UndoableRead;

// For what the log cannot show: if two of these are committed and agree, nothing was written
// between them.
typedef struct {
    bool is_committed; // no write that it saw can be rolled back
    unsigned data_version;
    int64_t total_changes;
} WriteCounters;

typedef struct {
    Log log;

    // These follow from the schema.
    bool knows_schema, has_shape;
    Following following;
    bool reads_uncommitted;
    Shape shape;

    Snapshot *snapshot; // NULL until the first read
    bool is_of_this_schema;
    bool has_compared; // it was made by comparing the whole table
    WriteCounters counters;
    LogRow committed_row; // the last row that was taken in outside a write transaction
    ARRAY(UndoableRead) reads;
    StringList read_keys;
    // Rows that the last read saw in conflict. It may have come before REPLACE pushed them out.
    StringList conflicts;
    // Keys that changed with no row in the log. The log cannot show when that is rolled back, so
    // they are read again whenever anything else is.
    StringList unlogged;
} Live;

// The stored snapshot with the source's changes; a new reference, or NULL on failure.
Snapshot *live_snapshot(Task *task, Live *live, Setup *setup, Store *store, Snapshot *stored);

const Following *live_following(Task *task, Live *live, const Setup *setup, Store *store);

// For when the schema may have changed; and for when the stored index has.
void live_forget_schema(Live *live);
void live_forget(Live *live);

void live_close(Live *live);
