// The methods by which NAME_info takes part in a transaction, and the function that has it do so.
#pragma once

#include "vtab/module.h"

int info_update(sqlite3_vtab *vtab, int count, sqlite3_value **values, sqlite3_int64 *rowid);
int info_begin(sqlite3_vtab *vtab);
int info_sync(sqlite3_vtab *vtab);
int info_commit(sqlite3_vtab *vtab);
int info_rollback(sqlite3_vtab *vtab);

// Returns an SQLite result code.
int log_hook_register(Connection *connection);
