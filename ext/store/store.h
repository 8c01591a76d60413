// The shadow table NAME_data(id, checksum, bytes), and the only code that touches it. The high half
// of a row's id is a segment's number, and the low half a chunk's id. Segment 0 holds the records.
#pragma once

#include "base/sqlite.h"
#include "store/chunk.h"

#define STORE_SUFFIX "data"

typedef enum {
    RECORD_OPTIONS = 1,
    RECORD_STOP_WORDS,
    RECORD_MANIFEST, // the list of segments
    RECORD_BASELINE, // the schema under which a live index was last known to be in step
} Record;

typedef struct {
    sqlite3 *db;
    const char *schema, *name; // the index's
    sqlite3_stmt *read, *write;
    ChunkCache cache;
    struct Pin *pins; // the snapshots that cursors are reading
} Store;

void store_close(Store *store);

// The index as a function's argument, for messages: 'idx' or 'schema.idx'.
const char *store_argument(Task *task, const Store *store, Buffer *out);

bool store_create(Task *task, Store *store);
bool store_drop(Task *task, Store *store);
bool store_rename(Task *task, Store *store, const char *new_name);

// Rows are summed with their segment's salt and their id, so one that moves is damaged too.
uint64_t store_checksum(uint64_t salt, uint32_t id, Bytes bytes);

// Both verify the checksum, and give a new reference or NULL.
Chunk *store_read_record(Task *task, Store *store, Record record);
Chunk *store_read_chunk(Task *task, Store *store, uint32_t segment, uint64_t salt, uint32_t id);

// Fails as a record's being damaged should.
bool store_fail_record(Task *task, Record record);

bool store_write_record(Task *task, Store *store, Record record, Bytes bytes);
bool store_write_chunk(Task *task, Store *store, uint32_t segment, uint32_t id, uint64_t checksum,
                       Bytes bytes);

// Takes the database's write lock, with a write that changes nothing.
bool store_lock(Task *task, Store *store);

// The numbers of the segments that have rows, ascending.
bool store_list_segments(Task *task, Store *store, Numbers *segments);
bool store_delete_segment(Task *task, Store *store, uint32_t segment);
// Deletes the rows that are neither a record nor in any segment, which only damage makes.
bool store_delete_strays(Task *task, Store *store);
