// What all of an index's tables have in common. Each is a TableKind, in a file of its own.
#pragma once

#include "index/index.h"

typedef struct TableKind TableKind;

typedef struct Cursor {
    sqlite3_vtab_cursor base;
    Index *index;
    Task task;    // for each call in turn, and cleared when a failure is reported
    Setup *setup; // these two stay the same from the first `start` until the cursor is closed
    Snapshot *snapshot;
    Pin pin;
    sqlite3_stmt *owner;   // the statement that opened this in a write transaction, if known
    int64_t total_changes; // at that time
    bool has_row;
    // A function's cursor owns its reference to the index, and these.
    Buffer index_name;
    sqlite3_stmt *transaction; // its statement need not name the index's database
} Cursor;

typedef struct {
    sqlite3_vtab base;
    const TableKind *kind;
    Connection *connection;
    Index *index; // NULL for a function
    bool is_utf8; // the database's text: only then do our orders match BINARY. False for a function
    size_t open_cursors;
    Cursor *spare;
    Cursor *unstarted; // the cursor opened last, until any is started or closed
} Table;

// The flags of a plan that has no rows, and for which the index is not read.
enum { PLAN_IS_EMPTY = -1 };

// What `plan` asked for: a letter for each value.
typedef struct {
    int flags;
    const char *letters;
    sqlite3_value **values;
} Arguments;

// Of a table-valued function that takes an index's name: see function_table.h.
typedef struct {
    const char *name;
    const char *example; // of its arguments
    int first_column;    // that of the index's name
    int required, count; // parameters, with the index's name
} Signature;

struct TableKind {
    const char *suffix;         // NULL for the index itself, and for a function
    const Signature *signature; // only for a function
    const char *declaration;    // %s is the type of `file`
    bool is_direct_only;
    bool keeps_a_spare;  // a correlated subquery opens a cursor for each outer row
    bool spare_is_large; // so it is kept only while another cursor is open
    size_t cursor_size; // a struct that starts with a Cursor, and whose other fields start as zeros
    int (*plan)(const Table *table, sqlite3_index_info *info);
    // These two return whether there is a row.
    bool (*start)(Task *task, Cursor *cursor, Arguments arguments);
    bool (*next)(Task *task, Cursor *cursor);
    void (*column)(Task *task, Cursor *cursor, sqlite3_context *result, int column);
    int64_t (*rowid)(const Cursor *cursor); // NULL if it is WITHOUT ROWID
    void (*release)(Cursor *cursor);        // frees what the other fields hold
};

extern const TableKind ROWS_TABLE, WORDS_TABLE, FILES_TABLE, POSITIONS_TABLE, TOKENS_TABLE,
    SEARCH_TABLE, CONCORDANCE_TABLE, INFO_TABLE, SUGGEST_TABLE, NGRAMS_TABLE, COLLOCATES_TABLE;

static inline const Table *table_of(const Cursor *cursor) {
    return (const Table *)cursor->base.pVtab;
}

int modules_register(Connection *connection);

// The task's failure as SQLite should report it, from sqlite3_malloc; may be NULL.
char *failure_message(const Task *task, const Index *index);
