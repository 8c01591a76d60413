// Left alone, the system keeps a large build's pages in memory until the commit, which then waits
// for all of them. Asking it to start early lets the disk work while the processors do.
#pragma once

#include "base/sqlite.h"

// Only a hint: it waits for no result, and the commit's own sync still reports any failure.
void writeback_start(sqlite3 *db, const char *schema);
