#include "live/catch_up.h"

#include "base/key.h"
#include "base/sql.h"
#include "store/file_scan.h"

static bool run(Task *task, CatchUp *work, const StringList *keys) {
    setup_need_analyzer(task, work->setup, work->store);
    Revision revision;
    revision_begin(task, &revision, work->is_in_memory ? NULL : work->store, work->snapshot);
    Update update = {.rules = &work->setup->build,
                     .base = work->snapshot,
                     .revision = &revision,
                     .source = source_open(task, work->setup, work->store->db, work->shape),
                     .progress = work->progress,
                     .reindexes_all = work->reindexes_all,
                     .changes = work->changes};
    if (update.source && work->progress)
        progress_start_reading(work->progress, keys ? (Amount){.files = string_count(keys)}
                                                    : update.source->measure(task, update.source));
    if (update.source && update_run(task, &update, keys) &&
        compact(task, &revision, work->compaction, work->progress)) {
        snapshot_release(work->snapshot);
        work->snapshot = snapshot_retain(revision.next);
        work->changes = update.changes;
        work->unmatched_files = update.source->unmatched_files;
    }
    source_close(update.source);
    revision_close(&revision);
    return task_ok(task);
}

bool catch_up_fully(Task *task, CatchUp *work) {
    return run(task, work, NULL);
}

static bool catch_up_keys(Task *task, CatchUp *work, StringList *keys) {
    if (string_count(keys) > 0 && string_list_sort_distinct(task, keys, compare_keys))
        run(task, work, keys);
    return task_ok(task);
}

static bool compare(Task *task, const CatchUp *work, TableDepth depth, StringList *keys) {
    Source *table = table_open(task, work->store->db, &work->setup->table, work->shape, depth);
    if (table)
        find_differences(task, work->snapshot, table, depth == READ_TEXT, keys);
    source_close(table);
    return task_ok(task);
}

bool find_changed_content(Task *task, const CatchUp *work, StringList *keys) {
    return compare(task, work, READ_TEXT, keys);
}

// A new rowid is known only to our AFTER trigger, which any other can forestall. But it was the
// greatest when it was given, so it lies above every row that has stood still. The exceptions are
// -1, which a BEFORE trigger takes for no rowid, and the random ones that follow the greatest.
static void find_appended(Task *task, const CatchUp *work, const StringList *logged,
                          StringList *keys) {
    const TableRules *table = &work->setup->table;
    sqlite3_stmt *row = sql_prepare(
        task, work->store->db,
        "SELECT \"%w\", 1 FROM \"%w\".\"%w\" WHERE \"%w\" = -1 UNION ALL "
        "SELECT * FROM (SELECT \"%w\", 0 FROM \"%w\".\"%w\" ORDER BY 1 DESC LIMIT -1)",
        table->key, table->schema, table->name, table->key, table->key, table->schema, table->name);
    FileScan files;
    file_scan_open(task, &files, work->snapshot->members.items, work->snapshot->members.count);
    Buffer key = {0};
    bool may_be_random = false;
    while (sql_step(task, row) && key_from_value(task, &key, sqlite3_column_value(row, 0))) {
        may_be_random |= sqlite3_column_int64(row, 0) == INT64_MAX;
        if (string_list_has(logged, buffer_bytes(&key), compare_keys))
            continue;
        if (sqlite3_column_int(row, 1) || !file_scan_find(task, &files, buffer_bytes(&key)))
            string_list_add(task, keys, buffer_bytes(&key));
        else if (!may_be_random)
            break;
    }
    buffer_free(&key);
    file_scan_close(&files);
    sqlite3_finalize(row);
}

static void take_in(Task *task, CatchUp *work, StringList *keys, StringList *found) {
    catch_up_keys(task, work, keys);
    string_list_add_all(task, found, keys);
    string_list_truncate(keys, 0);
}

bool catch_up_logged(Task *task, CatchUp *work, StringList *logged, StringList *unlogged) {
    if (string_count(logged) == 0 || !catch_up_keys(task, work, logged))
        return task_ok(task);
    const char *key = work->setup->table.key;
    StringList keys = {0};
    if (shape_is_rowid(work->shape, key) && key_type(string_at(logged, 0)) == KEY_NULL)
        find_appended(task, work, logged, &keys);
    take_in(task, work, &keys, unlogged);
    // REPLACE fires no delete trigger for the rows that it pushes out. Counting is much cheaper
    // than comparing keys.
    if (!shape_is_only_key(work->shape, key) &&
        table_count_rows(task, work->store->db, &work->setup->table) !=
            snapshot_totals(work->snapshot).rows)
        compare(task, work, READ_KEYS_ONLY, &keys);
    take_in(task, work, &keys, unlogged);
    string_list_free(&keys);
    return task_ok(task);
}
