// The documents that the fuzzers index.
#pragma once

#include "fuzzer.h"

// Makes the tables notes(id, title, body) and stop(word).
void sample_tables(sqlite3 *db);

// Edits `notes`, and refreshes the index `idx` on the way. That leaves it with several segments,
// deleted documents and, if it is live, pending ones.
void sample_history(sqlite3 *db);

// A directory of a few files, which is made on first use and removed at exit.
const char *sample_directory(void);
