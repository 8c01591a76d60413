// What idx_files.note says of a document: why it was left out and what would read it, or what was
// changed in it. Most of that follows from its name and status, so it is not stored.
#pragma once

#include "base/buffer.h"
#include "base/document.h"

typedef struct {
    Bytes key;
    DocumentStatus status;
    unsigned notes;
    bool is_member; // of an archive
} Outline;

// Appends nothing if there is nothing to say.
void note_write(Task *task, Outline document, Buffer *out);
