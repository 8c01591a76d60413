// Turns a source's entries into UTF-8 text. A loader serves one thread, and knows no SQL.
#pragma once

#include "source/source.h"
#include "text/encoding.h"

typedef enum { INVALID_ERROR, INVALID_REPLACE, INVALID_SKIP } InvalidPolicy;

typedef struct {
    Encoding encoding;
    InvalidPolicy invalid;
} TextRules;

typedef struct {
    const Source *source;
    const TextRules *rules;
    // If set, this is called before a document of more than `large_size` bytes is taken in.
    void (*before_large)(void *context);
    void *context;
    uint64_t large_size;
    Buffer raw, decoded;
    ARRAY(Value) values;
} Loader;

// Valid until the loader's next use, and no longer than the entry.
typedef struct {
    DocumentStatus status;
    unsigned notes;
    uint64_t bytes, hash;
    Bytes text;
    const Value *values;
    size_t value_count;
} Content;

// The hash that loader_fetch gives a table's entry.
uint64_t rows_hash(const Entry *entry);

// Reads and hashes the bytes. False, with no failure, if the file has vanished.
bool loader_fetch(Task *task, Loader *loader, const Entry *entry, Content *content);
// Then makes them text, or finds them invalid.
bool loader_decode(Task *task, Loader *loader, const Entry *entry, Content *content);
// Frees the buffers. The loader can still be used.
void loader_release(Loader *loader);

// Reads a file into `loader->raw`, unless it turns out to be binary.
typedef enum { FILE_READ, FILE_IS_BINARY, FILE_IS_GONE } FileOutcome;
FileOutcome file_read(Task *task, Loader *loader, const Entry *entry);

static inline void loader_announce(const Loader *loader, uint64_t size) {
    if (loader->before_large && size > loader->large_size)
        loader->before_large(loader->context);
}
