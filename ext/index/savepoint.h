// Makes the writes of an SQL function atomic, inside an open transaction or as one of their own.
#pragma once

#include "base/sqlite.h"
#include "base/task.h"

typedef struct {
    sqlite3 *db;
    bool is_open, is_outermost;
    sqlite3_stmt *release, *undo, *tripwire;
} Savepoint;

bool savepoint_open(Task *task, Savepoint *savepoint, sqlite3 *db);
// Keeps the writes if the task is well, and otherwise undoes them.
bool savepoint_close(Task *task, Savepoint *savepoint);
