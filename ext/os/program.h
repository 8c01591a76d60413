// Runs another program as a filter. It gets no shell and none of the host's descriptors, the host
// gets no SIGPIPE, and the program is gone when the call returns.
#pragma once

#include "base/buffer.h"
#include "base/document.h"

typedef struct {
    const char *const *arguments; // ending in NULL; the first is looked up in PATH
    Bytes input;
    Buffer *output;
    const SizeWatch *watch;
    size_t max_output;
    unsigned max_seconds;
} Run;

typedef enum {
    // With status 0, or with none that we can learn: the host ignores SIGCHLD, or reaps children.
    RUN_ENDED,
    RUN_FAILED, // also if the task has
    RUN_MISSING,
    RUN_TOO_SLOW,
    RUN_TOO_MUCH,
} RunOutcome;

RunOutcome run_program(Task *task, const Run *run);
