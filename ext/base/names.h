// Names as people write them in options and arguments: bare, or quoted in any of SQL's ways.
#pragma once

#include "base/strings.h"

// In a list of names, each has its final NUL.
static inline const char *name_at(const StringList *names, size_t index) {
    return (const char *)string_at(names, index).data;
}

static inline bool name_list_add(Task *task, StringList *names, const char *name) {
    return string_list_add(task, names, (Bytes){(const uint8_t *)name, strlen(name) + 1});
}

// Where the name is, whatever its case; or the list's count.
size_t name_list_index(const StringList *names, const char *name);
// The name as the list spells it, whatever its case; or NULL.
const char *name_list_find(const StringList *names, const char *name);

Bytes trim_spaces(Bytes text);

// The size of the quoted string that the text opens with, or 0.
size_t quoted_size(Bytes text);

// Adds the text, with a final NUL, and without its quotes if it is one quoted string.
bool name_list_add_unquoted(Task *task, StringList *names, Bytes text);

// Adds each piece between separators, trimmed and unquoted. A space as the separator stands for any
// run of white space.
bool name_list_split(Task *task, StringList *names, Bytes text, uint8_t separator);
