// The patterns of the options `glob` and `exclude`.
#pragma once

#include "base/strings.h"

typedef struct {
    StringList globs; // each with its final NUL
} Patterns;

// Reads a list that commas separate. `option` names it in messages.
bool patterns_parse(Task *task, Patterns *patterns, const char *option, const char *list);
void patterns_free(Patterns *patterns);

static inline bool patterns_are_empty(const Patterns *patterns) {
    return string_count(&patterns->globs) == 0;
}

// `file` is a path below the directory.
bool patterns_match(const Patterns *patterns, const char *file);
