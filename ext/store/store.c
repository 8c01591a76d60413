#include "store/store.h"

#include "base/hash.h"
#include "base/sql.h"
#include "store/format.h"

#define TABLE "\"%w\".\"%w_" STORE_SUFFIX "\""

// Not zero under tiny blocks, so that neither build mistakes the other's index for its own.
#define RECORD_SALT ((uint64_t)POSTINGS_BLOCK ^ 128)

void store_close(Store *store) {
    sql_discard(&store->read);
    sql_discard(&store->write);
    cache_clear(&store->cache);
}

const char *store_argument(Task *task, const Store *store, Buffer *out) {
    bool is_main = sqlite3_stricmp(store->schema, "main") == 0;
    sql_append(task, out, "'%q%s%q'", is_main ? "" : store->schema, is_main ? "" : ".",
               store->name);
    return buffer_string(out);
}

bool store_create(Task *task, Store *store) {
    return sql_run(task, store->db,
                   "CREATE TABLE " TABLE "(id INTEGER PRIMARY KEY, checksum INTEGER, bytes BLOB)",
                   store->schema, store->name);
}

bool store_drop(Task *task, Store *store) {
    store_close(store);
    return sql_run(task, store->db, "DROP TABLE IF EXISTS " TABLE, store->schema, store->name);
}

bool store_rename(Task *task, Store *store, const char *new_name) {
    return sql_run(task, store->db, "ALTER TABLE " TABLE " RENAME TO \"%w_" STORE_SUFFIX "\"",
                   store->schema, store->name, new_name);
}

uint64_t store_checksum(uint64_t salt, uint32_t id, Bytes bytes) {
    // Seeded XXH3 derives a new secret on each call, so the seed goes in afterwards.
    return hash_number(hash_bytes(bytes, 0), salt + id);
}

static int64_t row_id(uint32_t segment, uint32_t id) {
    return (int64_t)((uint64_t)segment << 32 | id);
}

static Chunk *read_row(Task *task, Store *store, uint32_t segment, uint64_t salt, uint32_t id) {
    if (!task_ok(task))
        return NULL;
    sqlite3_stmt *read =
        sql_keep(task, store->db, &store->read,
                 "SELECT checksum, bytes FROM " TABLE " WHERE id = ?1", store->schema, store->name);
    Chunk *chunk = NULL;
    if (read)
        sqlite3_bind_int64(read, 1, row_id(segment, id));
    if (sql_step(task, read) && sqlite3_column_type(read, 1) == SQLITE_BLOB) {
        Bytes bytes = column_blob(task, read, 1);
        if ((uint64_t)sqlite3_column_int64(read, 0) == store_checksum(salt, id, bytes))
            chunk = chunk_create(task, bytes);
    }
    sqlite3_reset(read);
    if (task->code == SQLITE_ERROR) // the table is gone, or is not what we made
        task_clear(task);
    return chunk;
}

bool store_fail_record(Task *task, Record record) {
    if (record > RECORD_STOP_WORDS)
        return task_corrupt(task,
                            record == RECORD_MANIFEST ? "the list of segments" : "the baseline");
    return task_fail(task, SQLITE_CORRUPT_VTAB,
                     "the stored %s are corrupt; drop the index and create it again",
                     record == RECORD_OPTIONS ? "options" : "stop words");
}

Chunk *store_read_record(Task *task, Store *store, Record record) {
    Chunk *chunk = read_row(task, store, 0, RECORD_SALT, record);
    if (!chunk)
        store_fail_record(task, record);
    return chunk;
}

Chunk *store_read_chunk(Task *task, Store *store, uint32_t segment, uint64_t salt, uint32_t id) {
    Chunk *chunk = cache_find(&store->cache, salt, id);
    if (chunk)
        return chunk;
    chunk = read_row(task, store, segment, salt, id);
    if (chunk)
        cache_add(task, &store->cache, chunk, salt, id);
    else
        task_corrupt(task, "a block is missing or fails its checksum");
    return chunk;
}

bool store_write_chunk(Task *task, Store *store, uint32_t segment, uint32_t id, uint64_t checksum,
                       Bytes bytes) {
    sqlite3_stmt *write =
        sql_keep(task, store->db, &store->write, "REPLACE INTO " TABLE " VALUES (?1, ?2, ?3)",
                 store->schema, store->name);
    if (!write)
        return false;
    sqlite3_bind_int64(write, 1, row_id(segment, id));
    sqlite3_bind_int64(write, 2, (int64_t)checksum);
    sql_check(task, store->db,
              sqlite3_bind_blob64(write, 3, bytes.size ? bytes.data : (const uint8_t *)"",
                                  bytes.size, SQLITE_STATIC));
    int64_t users_rowid = sqlite3_last_insert_rowid(store->db);
    sql_step_integer(task, write); // has a row under PRAGMA count_changes
    sqlite3_set_last_insert_rowid(store->db, users_rowid);
    sqlite3_bind_null(write, 3);
    return task_ok(task);
}

bool store_write_record(Task *task, Store *store, Record record, Bytes bytes) {
    return store_write_chunk(task, store, 0, record, store_checksum(RECORD_SALT, record, bytes),
                             bytes);
}

bool store_lock(Task *task, Store *store) {
    if (task_ok(task) &&
        !sql_run(task, store->db, "DELETE FROM " TABLE " WHERE 0", store->schema, store->name) &&
        task->code == SQLITE_ERROR) {
        task_clear(task);
        store_fail_record(task, RECORD_OPTIONS);
    }
    return task_ok(task);
}

bool store_delete_strays(Task *task, Store *store) {
    return sql_run(task, store->db, "DELETE FROM " TABLE " WHERE id < %d OR id BETWEEN %d AND %lld",
                   store->schema, store->name, RECORD_OPTIONS, RECORD_BASELINE + 1,
                   (long long)row_id(0, UINT32_MAX));
}

bool store_list_segments(Task *task, Store *store, Numbers *segments) {
    sqlite3_stmt *next = sql_prepare(
        task, store->db, "SELECT id >> 32 FROM " TABLE " WHERE id >= ?1 ORDER BY id LIMIT 1",
        store->schema, store->name);
    segments->count = 0;
    for (int64_t last = 0; last < INT32_MAX && task_ok(task);) {
        sqlite3_bind_int64(next, 1, row_id((uint32_t)last + 1, 0));
        int64_t found = sql_step_integer(task, next);
        if (found <= last)
            break;
        last = found;
        ARRAY_PUSH(task, segments, (uint32_t)found);
    }
    sqlite3_finalize(next);
    return task_ok(task);
}

bool store_delete_segment(Task *task, Store *store, uint32_t segment) {
    return sql_run(task, store->db, "DELETE FROM " TABLE " WHERE id BETWEEN %lld AND %lld",
                   store->schema, store->name, (long long)row_id(segment, 0),
                   (long long)row_id(segment, UINT32_MAX));
}
