// Connections with the extension linked in, and SQL run on them.
#pragma once

#include <sqlite3.h>
#include <stdio.h>

// Each gives an extended result code. Rows go to `out` one a line, with '|' between values; on
// failure the message follows whatever rows came first.
int session_open(const char *path, sqlite3 **db);
int session_run(sqlite3 *db, const char *sql, FILE *out);

// Runs each of the tab-separated scripts on a thread and a connection of its own, all at once.
// Their outputs follow in order, each ending in a tab.
int session_run_together(const char *path, char *scripts, FILE *out);
