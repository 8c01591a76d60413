// What WebAssembly leaves out. It shares the clock, the locale and random numbers with POSIX.
#pragma once

#include "os/error.h"

// No value of errno is negative.
#define NO_FILES ((OsError){OS_OTHER, -1})
