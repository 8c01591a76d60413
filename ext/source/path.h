// Paths below a root directory.
#pragma once

#include "base/buffer.h"

// Like openat, for a path of any length. With `refuses_links`, no component may be a link.
int path_open(int root, Bytes path, int flags, bool refuses_links);

// Whether the path is relative, and has no empty, "." or ".." component and no NUL.
bool path_stays_below(Bytes path);

// What follows the last slash.
Bytes path_base_name(Bytes path);
