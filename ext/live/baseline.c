#include "live/baseline.h"

#include "base/sql.h"
#include "live/triggers.h"

int64_t schema_version(Task *task, const Store *store, sqlite3_stmt **kept) {
    static const char pragma[] = "PRAGMA \"%w\".schema_version";
    return kept ? sql_step_integer(task, sql_keep(task, store->db, kept, pragma, store->schema))
                : sql_integer(task, store->db, pragma, store->schema);
}

Baseline baseline_read(Task *task, Store *store) {
    Baseline baseline = {.version = INT64_MIN};
    if (!task_ok(task))
        return baseline;
    Chunk *record = store_read_record(task, store, RECORD_BASELINE);
    if (task->code == SQLITE_CORRUPT_VTAB)
        task_clear(task);
    if (record && record->size == sizeof baseline)
        memcpy(&baseline, record->bytes, sizeof baseline);
    chunk_release(record);
    return baseline;
}

bool baseline_is_current(Task *task, Store *store, int64_t version) {
    Baseline baseline = baseline_read(task, store);
    return baseline.version == version && baseline.triggers == triggers_fingerprint(task, store);
}

bool baseline_write(Task *task, Store *store, int64_t version) {
    Baseline baseline = {version, triggers_fingerprint(task, store)};
    return store_write_record(task, store, RECORD_BASELINE,
                              (Bytes){(const uint8_t *)&baseline, sizeof baseline});
}

bool baselines_carry(Task *task, const Store *store, int64_t before, int64_t after) {
    if (before == after)
        return task_ok(task);
    sqlite3_stmt *live = sql_prepare(task, store->db,
                                     "SELECT substr(name, 1, length(name) - length('_" LOG_SUFFIX
                                     "')) FROM \"%w\".sqlite_master "
                                     "WHERE type = 'table' AND name GLOB '*_" LOG_SUFFIX
                                     "' AND instr(sql, '" OWNER_TAG "')",
                                     store->schema);
    while (sql_step(task, live)) {
        Store other = {store->db, store->schema,
                       .name = (const char *)column_text(task, live, 0).data};
        if (baseline_is_current(task, &other, before))
            baseline_write(task, &other, after);
        store_close(&other);
    }
    sqlite3_finalize(live);
    return task_ok(task);
}
