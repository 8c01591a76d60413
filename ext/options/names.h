// Names as people write them in options and arguments: bare, or quoted in any of SQL's ways.
#pragma once

#include "source/shape.h"

Bytes trim_spaces(Bytes text);

// Adds the text, with a final NUL, and without its quotes if it is one quoted string.
bool name_list_add_unquoted(Task *task, StringList *names, Bytes text);

// Adds each piece between separators, trimmed and unquoted. A space as the separator stands for any
// run of white space.
bool name_list_split(Task *task, StringList *names, Bytes text, uint8_t separator);

// Adds each comma-separated GLOB pattern, trimmed. A comma inside [] is part of its pattern.
bool pattern_list_split(Task *task, StringList *patterns, Bytes text);
