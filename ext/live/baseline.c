#include "live/baseline.h"

#include "base/sql.h"
#include "live/triggers.h"

int64_t schema_version(Task *task, const Store *store, sqlite3_stmt **kept) {
    static const char pragma[] = "PRAGMA \"%w\".schema_version";
    return kept ? sql_step_integer(task, sql_keep(task, store->db, kept, pragma, store->schema))
                : sql_integer(task, store->db, pragma, store->schema);
}

SchemaMark schema_mark_read(Task *task, Store *store) {
    SchemaMark mark = {.version = INT64_MIN};
    if (!task_ok(task))
        return mark;
    Chunk *record = store_read_record(task, store, RECORD_SCHEMA_MARK);
    if (task->code == SQLITE_CORRUPT_VTAB)
        task_clear(task);
    if (record && record->size == sizeof mark)
        memcpy(&mark, record->bytes, sizeof mark);
    chunk_release(record);
    return mark;
}

bool schema_mark_is_current(Task *task, Store *store, int64_t version) {
    SchemaMark mark = schema_mark_read(task, store);
    return mark.version == version && mark.triggers == triggers_fingerprint(task, store);
}

bool schema_mark_write(Task *task, Store *store, int64_t version) {
    SchemaMark mark = {version, triggers_fingerprint(task, store)};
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
