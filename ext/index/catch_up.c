#include "index/catch_up.h"

#include "base/key.h"
#include "base/sql.h"
#include "index/triggers.h"

Source *source_open(Task *task, Setup *setup, sqlite3 *db, const Shape *shape) {
    if (!setup_need_encoding(task, setup))
        return NULL;
    return setup->table.name ? table_open(task, db, &setup->table, shape, READ_TEXT)
                             : directory_open(task, db, &setup->directory);
}

static uint64_t count_rows(Task *task, const CatchUp *work) {
    const TableRules *table = &work->setup->table;
    return (uint64_t)sql_integer(task, work->store->db, "SELECT count(*) FROM \"%w\".\"%w\"",
                                 table->schema, table->name);
}

static void measure_work(Task *task, const CatchUp *work, const StringList *keys,
                         Progress *progress) {
    if (work->setup->table.name) {
        progress->expected_files = keys ? string_count(keys) : count_rows(task, work);
        return;
    }
    Source *source = source_open(task, work->setup, work->store->db, NULL);
    for (Entry entry; source && source->next(task, source, &entry) && task_poll(task);) {
        progress->expected_files++;
        progress->expected_bytes += entry.size;
    }
    source_close(source);
}

static bool run(Task *task, CatchUp *work, const StringList *keys) {
    Progress progress = {.name = work->store->name};
    if (work->shows_progress)
        measure_work(task, work, keys, &progress);
    setup_need_analyzer(task, work->setup, work->store);
    Revision revision;
    revision_begin(task, &revision, work->is_in_memory ? NULL : work->store, work->snapshot);
    Update update = {.rules = &work->setup->build,
                     .base = work->snapshot,
                     .revision = &revision,
                     .source = source_open(task, work->setup, work->store->db, work->shape),
                     .progress = work->shows_progress ? &progress : NULL,
                     .reindexes_all = work->reindexes_all,
                     .changes = work->changes};
    if (update.source && update_run(task, &update, keys) &&
        compact(task, &revision, work->compaction)) {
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

bool catch_up_keys(Task *task, CatchUp *work, StringList *keys) {
    if (string_count(keys) > 0 && string_list_sort_distinct(task, keys, compare_keys))
        run(task, work, keys);
    return task_ok(task);
}

BlindSpots blind_spots_of(Task *task, const Store *store, const TableRules *source,
                          const Shape *shape) {
    return (BlindSpots){.deletions = !shape_is_only_key(shape, source->key),
                        .insertions = shape_is_rowid(shape, source->key) &&
                                      triggers_have_rivals(task, store, source)};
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

bool catch_up_unlogged(Task *task, CatchUp *work, BlindSpots blind, StringList *found) {
    // Counting is much cheaper than comparing keys, but one unseen write of each kind would cancel.
    if (!task_ok(task) || (!blind.deletions && !blind.insertions) ||
        (blind.deletions != blind.insertions &&
         count_rows(task, work) == snapshot_totals(work->snapshot).rows))
        return task_ok(task);
    StringList keys = {0};
    compare(task, work, READ_KEYS_ONLY, &keys);
    catch_up_keys(task, work, &keys);
    for (size_t i = 0; i < string_count(&keys); i++)
        string_list_add(task, found, string_at(&keys, i));
    string_list_free(&keys);
    return task_ok(task);
}
