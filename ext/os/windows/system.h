// Windows' own interface, and what the files of this folder share.
#pragma once

#include "os/error.h"

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>

#include "os/clock.h"

// ERROR_SUCCESS gives OS_OK.
OsError error_from(DWORD code);

static inline OsError error_unless(bool has_succeeded) {
    return error_from(has_succeeded ? ERROR_SUCCESS : GetLastError());
}

// Windows counts ticks of 100 nanoseconds since 1601.
Moment moment_from_ticks(int64_t ticks);
