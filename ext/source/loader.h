// Takes a source's entries through the stages that make them UTF-8 text. A loader serves one
// thread, and knows no SQL.
#pragma once

#include "source/decode.h"

typedef struct {
    const Source *source;
    const TextRules *rules;
    Intake intake;
    Decoded decoded;
} Loader;

// Reads and hashes the bytes. False, with no failure, if the entry has vanished. The content is
// valid until the loader's next use, and no longer than the entry.
bool loader_fetch(Task *task, Loader *loader, const Entry *entry, Content *content);
// Then makes them text, or finds them invalid. A caller that knows the hash can save this step.
bool loader_decode(Task *task, Loader *loader, const Entry *entry, Content *content);
// Frees the buffers. The loader can still be used.
void loader_release(Loader *loader);
