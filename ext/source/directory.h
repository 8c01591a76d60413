// The files below a directory, as a source.
#pragma once

#include "base/sqlite.h"
#include "base/strings.h"
#include "source/source.h"

typedef struct {
    const char *path;           // absolute; a directory or one file
    StringList globs, excludes; // each pattern with its final NUL
    bool includes_hidden, follows_links;
} DirectoryRules;

// The rules must outlive the source. NULL on failure.
Source *directory_open(Task *task, sqlite3 *db, const DirectoryRules *rules);
