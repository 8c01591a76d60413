// The log of changed keys, NAME_changes(id, file, stamp), and the plain-SQL triggers that fill it,
// which work in programs that have not loaded the extension.
//
// The log holds each key once, under a new id and a random stamp each time it is written. A NULL
// key stands for a write whose effect is not known: to another column, where it may have REPLACEd a
// row, or of a rowid that is not yet assigned.
#pragma once

#include "source/table.h"
#include "store/store.h"

#define LOG_SUFFIX "changes"
#define LOG_TABLE "\"%w\".\"%w_" LOG_SUFFIX "\""

// In the text of the tables and triggers that we make: we drop nothing that lacks it.
#define OWNER_TAG "/* invindex */"

// Makes the log if it is missing, and the triggers anew.
bool triggers_install(Task *task, const Store *store, const TableRules *source, const Shape *shape);
bool triggers_are_intact(Task *task, const Store *store, const TableRules *source,
                         const Shape *shape);
bool triggers_drop(Task *task, const Store *store);

// Changes whenever one of the triggers does.
uint64_t triggers_fingerprint(Task *task, const Store *store);

// These do nothing unless the log exists and is ours.
bool log_drop(Task *task, const Store *store);
bool log_rename(Task *task, const Store *store, const char *new_name);
