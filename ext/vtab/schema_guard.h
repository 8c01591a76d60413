// "Direct-only" has gaps, and what is called cannot tell who calls it. So whatever writes or opens
// a file refuses to run while any stored definition might be the caller.
#pragma once

#include "base/sqlite.h"
#include "base/task.h"

bool refuse_if_schema_calls(Task *task, sqlite3 *db, const char *function);
bool refuse_if_schema_reads_concordance(Task *task, sqlite3 *db);
