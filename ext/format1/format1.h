// All that only format 1, of release 0.1.0, needs.
//
// Its records and segments are those of format 2, so it is read by the same code. Its options do
// not name the word rules, which makes them the first. Its triggers are not today's, so a live
// index is compared with its table until it is upgraded. Its tables have primary keys, and its
// views no tag.
#pragma once

#include "store/store.h"

// Moves the data to a table of today's kind, and removes the triggers and their log.
bool format1_replace_tables(Task *task, Store *store);

// SQLite drops no table while another statement is reading, so the old ones are only emptied and
// set aside. Dropping them may fail with SQLITE_LOCKED.
bool format1_has_leftovers(Task *task, const Store *store);
bool format1_drop_leftovers(Task *task, const Store *store);

// For an index that is being renamed: removes or renames what only format 1 has.
bool format1_rename(Task *task, const Store *store, const char *new_name);

// The view as sql/views had it, for knowing it by its text; NULL if there was none.
const char *format1_view(const char *suffix);
