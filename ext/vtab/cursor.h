// SQLite's cursor methods, for every TableKind.
#pragma once

#include "vtab/module.h"

int cursor_open(sqlite3_vtab *vtab, sqlite3_vtab_cursor **opened);
int cursor_close(sqlite3_vtab_cursor *base);
int cursor_filter(sqlite3_vtab_cursor *base, int flags, const char *letters, int count,
                  sqlite3_value **values);
int cursor_next(sqlite3_vtab_cursor *base);
int cursor_eof(sqlite3_vtab_cursor *base);
int cursor_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column);
int cursor_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid);

void cursor_free(const TableKind *kind, Cursor *cursor);

// Hands the task's outcome to SQLite: returns its code, and clears it.
int table_report(Task *task, Table *table);
