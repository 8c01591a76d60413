// Finds indexes in the schema.
#pragma once

#include "index/index.h"

// A new reference to the index that a user calls 'idx' or 'schema.idx'; NULL on failure.
Index *catalog_find(Task *task, Connection *connection, Bytes name);

// Adds the names of a schema's indexes, each with its final NUL.
bool catalog_list(Task *task, sqlite3 *db, const char *schema, StringList *names);
