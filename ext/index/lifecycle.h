// CREATE VIRTUAL TABLE, DROP TABLE and ALTER TABLE RENAME, for all that belongs to an index. Each
// runs inside its statement, which undoes it on failure.
#pragma once

#include "index/index.h"

bool index_create(Task *task, Index *index, int argument_count, const char *const *arguments);
bool index_drop(Task *task, Index *index);
bool index_rename(Task *task, Index *index, const char *new_name);
