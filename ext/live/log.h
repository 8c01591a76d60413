// The log of writes to a live index's table, NAME_changes(file, event, nonce, vouch) and all the
// SQL on it. Triggers append rows, and storing the backlog deletes them all.
//
// A row's nonce is random, so a reader can tell the row from a later one that takes its rowid after
// a rollback. following.h explains the vouch.
#pragma once

#include "base/strings.h"
#include "store/store.h"

#define LOG_SUFFIX "changes"

// Each new row calls this function, with no arguments. It cannot be one of ours, which other
// programs lack. SQLite's own gives NULL then, and so does the one that we put in its place for
// that one case.
#define LOG_HOOK "printf"

// These numbers are stored.
typedef enum {
    EVENT_WRITE,       // of the document `file`
    EVENT_LARGE_WRITE, // the same, with a value of more than LARGE_VALUE characters
    EVENT_CONFLICT,    // a REPLACE may push a row of `file` out, which fires no trigger
    EVENT_NEW_ROWID,   // an insert whose key, a rowid, has not been chosen yet
    EVENT_RECOUNT,     // a write that may push out rows which the triggers cannot name
    EVENT_TOUCH, // an update of any column, unless the last row lacks a vouch and so says as much
} LogEvent;

enum { LARGE_VALUE = 8192 };

typedef struct {
    sqlite3_stmt *read_last, *read_one, *read_vouch, *weigh;
} Log;

void log_close(Log *log);

bool log_exists(Task *task, const Store *store);
// Makes the table, unless it is there.
bool log_create(Task *task, const Store *store);
// These two do nothing unless the table exists and is ours.
bool log_drop(Task *task, const Store *store);
bool log_rename(Task *task, const Store *store, const char *new_name);
bool log_clear(Task *task, const Store *store);

// For triggers: the start of a statement that adds (file, event), up to its VALUES or SELECT; and a
// condition that holds unless the log ends in a row that is not vouched for.
bool log_sql_insert(Task *task, Buffer *sql, const char *index);
bool log_sql_is_vouched_for(Task *task, Buffer *sql, const char *index);

typedef struct {
    int64_t rowid, nonce; // the rowid is 0 for no row
    uint32_t vouch;       // a schema version, or 0
} LogRow;

static inline bool is_same_row(LogRow a, LogRow b) {
    return a.rowid == b.rowid && a.nonce == b.nonce;
}

LogRow log_last_row(Task *task, Log *log, const Store *store);
bool log_still_has(Task *task, Log *log, const Store *store, LogRow row);

// The schema version in the newest row that has one, or 0.
uint32_t log_last_vouch(Task *task, Log *log, const Store *store);
bool log_vouch(Task *task, const Store *store, LogRow row, uint32_t schema_version);

// What some rows of the log say.
typedef struct {
    StringList keys;      // may repeat
    StringList conflicts; // those of the keys that came with EVENT_CONFLICT
    bool has_new_rowid, has_null_key, needs_recount;
} LogNews;

// Adds what the rows after this rowid say.
bool log_read(Task *task, const Store *store, int64_t after, LogNews *news);
void log_news_free(LogNews *news);

// How many keys have been written to; 0 if there is no log.
uint64_t log_count_keys(Task *task, const Store *store);

// Whether a new connection's first read would notice the time that the backlog takes.
bool log_is_heavy(Task *task, Log *log, const Store *store);
