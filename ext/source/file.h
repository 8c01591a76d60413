// One file below a directory, as a stream.
#pragma once

#include "source/stream.h"

// Where a directory's files are opened from.
typedef struct {
    int descriptor;
    bool follows_links;
} Root;

typedef struct {
    Stream stream;
    int descriptor;
    uint64_t listed_size, offset;
    bool has_ended;
} FileStream;

// False, with no failure, if the file has vanished. The name must outlive the stream.
bool file_stream_open(Task *task, FileStream *file, Root root, Bytes name, uint64_t listed_size);

void fail_to_read_file(Task *task, Bytes name, int error_number);
