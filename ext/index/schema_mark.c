#include "index/schema_mark.h"

#include "base/sql.h"
#include "index/triggers.h"

typedef struct {
    int64_t version;
    // A restored or copied database counts versions afresh, and could hit the same one by chance.
    uint64_t triggers;
} Mark;

int64_t schema_version(Task *task, const Store *store, sqlite3_stmt **kept) {
    static const char pragma[] = "PRAGMA \"%w\".schema_version";
    return kept ? sql_step_integer(task, sql_keep(task, store->db, kept, pragma, store->schema))
                : sql_integer(task, store->db, pragma, store->schema);
}

bool schema_mark_is_current(Task *task, Store *store, int64_t version) {
    if (!task_ok(task))
        return false;
    Chunk *record = store_read_record(task, store, RECORD_SCHEMA_MARK);
    if (task->code == SQLITE_CORRUPT_VTAB)
        task_clear(task);
    Mark mark = {0};
    bool is_whole = record && record->size == sizeof mark;
    if (is_whole)
        memcpy(&mark, record->bytes, sizeof mark);
    chunk_release(record);
    return is_whole && mark.version == version &&
           mark.triggers == triggers_fingerprint(task, store);
}

bool schema_mark_write(Task *task, Store *store, int64_t version) {
    Mark mark = {version, triggers_fingerprint(task, store)};
    return store_write_record(task, store, RECORD_SCHEMA_MARK,
                              (Bytes){(const uint8_t *)&mark, sizeof mark});
}

bool schema_marks_carry(Task *task, const Store *store, int64_t before, int64_t after) {
    if (before == after)
        return task_ok(task);
    sqlite3_stmt *live = sql_prepare(task, store->db,
                                     "SELECT substr(name, 1, length(name) - length('_" LOG_SUFFIX
                                     "')) FROM \"%w\".sqlite_master "
                                     "WHERE type = 'table' AND name GLOB '*_" LOG_SUFFIX
                                     "' AND instr(sql, '" OUR_MARK "')",
                                     store->schema);
    while (sql_step(task, live)) {
        Store other = {store->db, store->schema,
                       .name = (const char *)column_text(task, live, 0).data};
        if (schema_mark_is_current(task, &other, before))
            schema_mark_write(task, &other, after);
        store_close(&other);
    }
    sqlite3_finalize(live);
    return task_ok(task);
}
