#include "live/live.h"

#include "base/key.h"
#include "base/sql.h"
#include "live/triggers.h"

void live_forget(Live *live) {
    snapshot_release(live->snapshot);
    live->snapshot = NULL;
    live->has_shape = live->schema_may_be_uncommitted = false;
    shape_free(&live->shape);
    ARRAY_FREE(&live->notes);
    string_list_free(&live->note_keys);
    string_list_free(&live->tentative);
}

void live_close(Live *live) {
    live_forget(live);
    sql_discard(&live->read_version);
    sql_discard(&live->read_note);
    sql_discard(&live->read_new_notes);
    sql_discard(&live->count_notes);
}

bool live_source_shape(Task *task, const Setup *setup, sqlite3 *db, Shape *shape) {
    const TableRules *source = &setup->table;
    if (table_shape(task, db, source, shape) &&
        (shape->kind != SHAPE_TABLE || shape_is_implicit_rowid(shape, source->key)))
        task_fail(
            task, SQLITE_ERROR,
            "the source '%s' is no longer an ordinary table with the key '%s'; drop the index "
            "and create it again",
            source->name, source->key);
    return task_ok(task);
}

uint64_t log_count(Task *task, Live *live, const Store *store) {
    return (uint64_t)sql_step_integer(task, sql_keep(task, store->db, &live->count_notes,
                                                     "SELECT count(file) FROM " LOG_TABLE,
                                                     store->schema, store->name));
}

bool log_read(Task *task, Live *live, const Store *store, int64_t after, StringList *keys,
              bool keeps_notes) {
    sqlite3_stmt *row =
        sql_keep(task, store->db, &live->read_new_notes,
                 "SELECT id, stamp, file FROM " LOG_TABLE " WHERE id > ?1 ORDER BY id",
                 store->schema, store->name);
    Buffer key = {0};
    if (row)
        sqlite3_bind_int64(row, 1, after);
    while (sql_step(task, row)) {
        key_from_value(task, &key, sqlite3_column_value(row, 2));
        string_list_add(task, keys, buffer_bytes(&key));
        if (keeps_notes && string_list_add(task, &live->note_keys, buffer_bytes(&key)))
            ARRAY_PUSH(task, &live->notes,
                       (Note){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)});
    }
    buffer_free(&key);
    return task_ok(task);
}

static bool log_still_has(Task *task, Live *live, const Store *store, Note note) {
    sqlite3_stmt *row = sql_keep(task, store->db, &live->read_note,
                                 "SELECT 1 FROM " LOG_TABLE " WHERE id = ?1 AND stamp = ?2",
                                 store->schema, store->name);
    if (row) {
        sqlite3_bind_int64(row, 1, note.id);
        sqlite3_bind_int64(row, 2, note.stamp);
    }
    return sql_step_integer(task, row);
}

static bool is_writing(const Store *store) {
    return sqlite3_txn_state(store->db, store->schema) == SQLITE_TXN_WRITE;
}

static void need_shape(Task *task, Live *live, const Setup *setup, const Store *store) {
    if (!live->has_shape)
        live->has_shape = live_source_shape(task, setup, store->db, &live->shape);
}

// Starts from the stored snapshot. If the schema has changed, the log may not tell everything.
static void start_over(Task *task, Live *live, const CatchUp *work, StringList *keys) {
    const Setup *setup = work->setup;
    Store *store = work->store;
    live->schema_may_be_uncommitted = is_writing(store);
    live->has_baseline = baseline_is_current(task, store, live->schema_version);
    if (live->has_baseline)
        return;
    need_shape(task, live, setup, store);
    Buffer index = {0};
    if (task_ok(task) && !triggers_are_intact(task, store, &setup->table, &live->shape))
        task_fail(task, SQLITE_ERROR,
                  "the triggers that follow '%s' have been dropped or changed, as a migration that "
                  "rebuilds a table does; run SELECT invindex_refresh(%s)",
                  setup->table.name, store_argument(task, store, &index));
    buffer_free(&index);
    find_changed_content(task, work, keys);
}

// Takes back the notes that the log no longer has, and adds the keys that they leave in doubt.
static void retract_notes(Task *task, Live *live, const Store *store, StringList *doubted) {
    size_t kept = live->notes.count;
    for (; kept > 0 && !log_still_has(task, live, store, live->notes.items[kept - 1]) &&
           task_ok(task);
         kept--)
        string_list_add(task, doubted, string_at(&live->note_keys, kept - 1));
    if (kept == live->notes.count)
        return;
    live->notes.count = kept;
    string_list_truncate(&live->note_keys, kept);
    string_list_add_all(task, doubted, &live->tentative);
    string_list_truncate(&live->tentative, 0);
}

// What is left of the last read, and the keys of that which must be read again.
static void keep_what_holds(Task *task, Live *live, Store *store, const Snapshot *stored,
                            StringList *doubted) {
    int64_t version = schema_version(task, store, &live->read_version);
    Baseline baseline = baseline_read(task, store);
    bool holds = live->snapshot && version == live->schema_version &&
                 baseline.version == live->baseline.version &&
                 baseline.triggers == live->baseline.triggers &&
                 live->snapshot->manifest_hash == stored->manifest_hash;
    if (holds)
        retract_notes(task, live, store, doubted);
    // A refresh that stores nothing new shows only in the baseline, or in an emptied log.
    if (!holds || (live->has_baseline && live->notes.count == 0 && string_count(doubted) > 0)) {
        live_forget(live);
        string_list_truncate(doubted, 0);
    }
    live->schema_version = version;
    live->baseline = baseline;
}

// A key's own note vouches for it, unless a REPLACE could since have pushed its row out.
static void remember_tentative(Task *task, Live *live, const Setup *setup, StringList *doubted,
                               StringList *logged) {
    if (!shape_is_only_key(&live->shape, setup->table.key))
        string_list_add_all(task, &live->tentative, logged);
    string_list_sort_distinct(task, logged, compare_keys);
    string_list_sort_distinct(task, doubted, compare_keys);
    for (size_t i = 0; i < string_count(doubted) && task_ok(task); i++)
        if (!string_list_has(logged, string_at(doubted, i), compare_keys))
            string_list_add(task, &live->tentative, string_at(doubted, i));
}

Snapshot *live_snapshot(Task *task, Live *live, Setup *setup, Store *store, Snapshot *stored) {
    StringList doubted = {0}, keys = {0};
    keep_what_holds(task, live, store, stored, &doubted);
    CatchUp work = {setup,
                    store,
                    .is_in_memory = true,
                    .compaction = COMPACT_AFTER_CHANGES,
                    .shape = &live->shape,
                    .snapshot = snapshot_retain(live->snapshot ? live->snapshot : stored)};
    if (!live->snapshot)
        start_over(task, live, &work, &doubted);
    log_read(task, live, store,
             live->notes.count ? live->notes.items[live->notes.count - 1].id : INT64_MIN, &keys,
             true);
    if (string_count(&doubted) + string_count(&keys) > 0) {
        need_shape(task, live, setup, store);
        if (task_ok(task) && is_writing(store))
            remember_tentative(task, live, setup, &doubted, &keys);
        string_list_add_all(task, &keys, &doubted);
        catch_up_logged(task, &work, &keys, &live->tentative);
    }
    if (!is_writing(store))
        string_list_truncate(&live->tentative, 0);
    string_list_free(&doubted);
    string_list_free(&keys);
    snapshot_release(live->snapshot);
    live->snapshot = work.snapshot;
    if (!task_ok(task))
        live_forget(live);
    return live->snapshot ? snapshot_retain(live->snapshot) : NULL;
}
