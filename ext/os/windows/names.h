// Our names and paths, and Windows' own.
//
// A name on Windows is any 16-bit units. Ours is its UTF-8, in which half a surrogate pair is
// written as if it were a character, so that every file has a name that leads back to it.
//
// Our absolute paths are `C:/a/b` and `//server/share/a/b`. Windows is given them behind `\\?\`,
// which lifts the limit of 260 characters, and makes `nul` and `a.` names like any others.
#pragma once

#include "os/windows/system.h"

enum { UTF8_BYTES_PER_UNIT = 3, LONGEST_PATH = 32767 };

// For a call that was given room for LONGEST_PATH units, and returns how many the path needs.
static inline OsError error_of_path_call(DWORD count) {
    return count >= LONGEST_PATH ? error_from(ERROR_FILENAME_EXCED_RANGE) : error_unless(count > 0);
}

// Ends `name` with a NUL. Backslashes become slashes.
void name_from_wide(const wchar_t *wide, size_t count, char *name);

// These give a string to be freed, or else NULL.

// A backslash or a colon would lead elsewhere, so a path that has one is OS_MISSING.
OsError wide_from_relative(Bytes path, wchar_t **wide);
// Also takes backslashes. A path that depends on the current drive or directory is OS_MISSING.
OsError wide_from_absolute(const char *path, wchar_t **wide);
// Takes any path that a user might type, and makes it absolute by Windows' rules.
OsError wide_from_typed(const char *path, wchar_t **wide);
// The reverse of wide_from_absolute.
OsError absolute_from_wide(const wchar_t *wide, char **path);
