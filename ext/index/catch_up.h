// Brings a snapshot up to date with its source. A refresh does this into the store and a live read
// into memory, by the same steps.
#pragma once

#include "build/compact.h"
#include "build/update.h"
#include "index/setup.h"

typedef struct {
    Setup *setup;
    Store *store;
    bool is_in_memory;
    Compaction compaction;
    bool shows_progress, reindexes_all;
    const Shape *shape; // of a table source
    Snapshot *snapshot; // owned, and replaced at each step
    Changes changes;
    uint64_t unmatched_files;
} CatchUp;

// The shape is that of a table source. NULL on failure.
Source *source_open(Task *task, Setup *setup, sqlite3 *db, const Shape *shape);

bool catch_up_fully(Task *task, CatchUp *work);
// Sorts the keys.
bool catch_up_keys(Task *task, CatchUp *work, StringList *keys);

// What a table's log can fail to show.
typedef struct {
    bool deletions;  // REPLACE fires no delete trigger for the rows that it pushes out
    bool insertions; // a new rowid is known only to a trigger that another can forestall
} BlindSpots;

BlindSpots blind_spots_of(Task *task, const Store *store, const TableRules *source,
                          const Shape *shape);

// After the logged keys: finds and takes in the rest, and adds their keys to `found`.
bool catch_up_unlogged(Task *task, CatchUp *work, BlindSpots blind, StringList *found);

// Adds the keys whose content differs between the table and the snapshot.
bool find_changed_content(Task *task, const CatchUp *work, StringList *keys);
