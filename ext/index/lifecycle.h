// CREATE VIRTUAL TABLE, DROP TABLE and ALTER TABLE RENAME, for all that belongs to an index. Each
// runs inside its statement, which undoes it on failure.
#pragma once

#include "index/index.h"

// The module of the companion tables. Its arguments are the suffix and, for a directory, TEXT.
#define COMPANION_MODULE "invindex_part"

typedef struct {
    const char *const *suffixes;
    size_t count;
} Companions;

bool index_create(Task *task, Index *index, Companions companions, int argument_count,
                  const char *const *arguments);
bool index_drop(Task *task, Index *index, Companions companions);
bool index_rename(Task *task, Index *index, Companions companions, const char *new_name);
