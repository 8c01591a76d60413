// The parameters of table-valued functions and the arguments of SQL functions.
#pragma once

#include "vtab/planner.h"

// Keeps a copy of a required parameter in `*kept`, for its hidden column. `usage` is an example
// call.
bool parameter_keep(Task *task, const Cursor *cursor, Arguments arguments, const char *usage,
                    sqlite3_value **kept);

// A join may ask for the same search once for each of its outer rows.
bool parameter_is_unchanged(Task *task, Arguments arguments, sqlite3_value *kept);

// Differs for values of other types or contents. For a rowid, or for CALL_COLUMN.
uint64_t parameter_hash(Task *task, sqlite3_value *value);

// A whole number of at least `least`; `fallback` if the value is absent or NULL.
size_t parameter_count(Task *task, sqlite3_value *value, const char *name, int least, int fallback);

// Parses a query that is to be run against the index's postings.
bool parameter_query(Task *task, const Cursor *cursor, sqlite3_value *text, Query *query);

// A BLOB is in the index's encoding, as it would be in a source table, and goes to `decoded`.
Bytes parameter_text(Task *task, Setup *setup, sqlite3_value *value, Buffer *decoded);
