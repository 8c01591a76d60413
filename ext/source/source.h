// Where documents come from. A source lists entries on the connection's thread; a Loader, on any
// thread, turns an entry into text.
#pragma once

#include "base/buffer.h"
#include "base/document.h"

// One column's value in one row, as it lies in a document's text.
typedef struct {
    uint32_t offset, size;
    uint32_t column;
    bool is_blob;
} Value;

// The stamp of a file that changed so lately that it could change again within the same tick.
enum { STAMP_UNSETTLED = 1 };

typedef struct {
    Bytes key;
    DocumentStatus status; // STATUS_INDEXED unless the listing alone shows otherwise
    uint64_t size;
    uint64_t stamp; // a file's; while it stays the same, so does the content
    // A table's document comes whole.
    uint64_t rows;
    Bytes text;
    const Value *values;
    size_t value_count;
} Entry;

// Where the files of a directory source are opened from.
typedef struct {
    int descriptor; // -1 for a table
    bool follows_links;
} Root;

// An entry is valid until the source's next use.
typedef struct Source {
    // All the entries, in key order. False at the end.
    bool (*next)(Task *task, struct Source *source, Entry *entry);
    // Instead of `next`: the entry with this key, if any. Rising keys may be cheaper.
    bool (*find)(Task *task, struct Source *source, Bytes key, Entry *entry);
    void (*close)(struct Source *source);
    Root root;
    const char *table;        // for messages; NULL for a directory
    uint64_t unmatched_files; // passed over so far because of `glob`
} Source;

static inline void source_close(Source *source) {
    if (source)
        source->close(source);
}
