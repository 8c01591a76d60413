// The line that invindex_progress asks for, on standard error.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name;
    uint64_t expected_files, expected_bytes; // the bytes may be unknown: 0
    uint64_t files, bytes;
    double started, drawn;
    int width;
} Progress;

// All three accept NULL, and then do nothing.
void progress_start(Progress *progress);
void progress_add(Progress *progress, uint64_t files, uint64_t bytes);
void progress_end(Progress *progress);
