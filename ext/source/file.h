// One file below a directory, as a stream.
#pragma once

#include "os/files.h"
#include "source/stream.h"

// Where a directory's files are opened from.
typedef struct {
    Handle directory;
    LinkRule links;
} Root;

typedef struct {
    Stream stream;
    Handle handle;
    uint64_t listed_size, offset;
    bool has_ended;
} FileStream;

// False, with no failure, if the file has vanished. The name must outlive the stream.
bool file_stream_open(Task *task, FileStream *file, Root root, Bytes name, uint64_t listed_size);
