// One index as one connection knows it. Its tables and functions all share this object, and all
// that it holds is checked against the database before each use.
#pragma once

#include "live/live.h"

typedef struct Index Index;

typedef struct {
    int references;
    sqlite3 *db;
    Index *indexes;
    size_t connected_tables;
    struct Autostore *autostore; // NULL until a write is logged
    unsigned hook_calls_to_skip;
    bool shows_progress;
    bool is_renaming;
} Connection;

struct Index {
    Connection *connection;
    Index *next;
    int references;
    char *schema, *name;
    Store store;
    sqlite3_stmt *interrupt_probe;
    Setup *setup;
    Snapshot *stored, *current;
    Live live;
    uint64_t records;     // as the store's probe gave them when `stored` was read
    bool has_reconnected; // SQLite may have another database under this name
    const void *file;     // SQLite's handle on the database, when it was last read
    bool is_updating;
    // Commits that try to store the backlog grow rarer for as long as they fail.
    bool commit_has_stored;
    unsigned failed_stores, commits_to_skip;
    Progress *progress; // while a write is asked to show it
};

// With one reference, the caller's. NULL for lack of memory.
Connection *connection_create(sqlite3 *db);
void connection_release(void *connection);

// A new reference; NULL on failure. Reads nothing, so that any index can be dropped.
Index *index_open(Task *task, Connection *connection, const char *schema, const char *name);
void index_release(void *index);

// A task that notices sqlite3_interrupt.
Task index_task(Index *index);

// These need an open transaction on the index's database, as any statement that names it has.
// The first brings `setup` and `stored` up to date, and the second `current` too.
bool index_load_stored(Task *task, Index *index);
bool index_load_current(Task *task, Index *index);

// The first of them, for a caller that may be running inside an update of this index.
bool index_load_setup(Task *task, Index *index);

// Holds a transaction open until the statement is finalized.
sqlite3_stmt *index_hold_transaction(Task *task, const Index *index);

// Forgets everything that was read.
void index_forget(Index *index);
