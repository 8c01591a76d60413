#include "index/upgrade.h"

#include "format1/format1.h"
#include "index/companions.h"
#include "index/views.h"

static void store_anew(Task *task, Store *store, const Setup *old, bool keeps_documents) {
    Setup *setup = setup_save(task, store, &old->options, NULL, 0);
    if (!setup)
        return;
    Snapshot *stored = keeps_documents ? snapshot_load(task, store, NULL) : NULL;
    if (stored && stored->options_hash == old->hash && format1_count_columns(task, stored, old))
        format1_rewrite_segments(task, store, stored, setup->hash);
    snapshot_release(stored);
    setup_release(setup);
}

// A query that is running keeps SQLite from dropping tables. The next write then tries again.
static void clear_away(Task *task, const Store *store, const Setup *setup, Savepoint *savepoint) {
    if (!companion_renew(task, store, setup, INFO_SUFFIX) ||
        !savepoint_allow_drops(task, savepoint))
        return;
    if (!format1_drop_leftovers(task, store) && (task->code & 0xff) == SQLITE_LOCKED)
        task_clear(task);
    savepoint_end_drops(task, savepoint);
}

bool index_upgrade(Task *task, Index *index, Savepoint *savepoint, bool keeps_documents) {
    Store *store = &index->store;
    Setup *setup = setup_load(task, store);
    if (setup && setup->options.format == 1) {
        format1_replace_tables(task, store);
        store_anew(task, store, setup, keeps_documents);
        views_restore(task, store, views_drop(task, store, index->name));
    }
    if (setup && format1_has_leftovers(task, store))
        clear_away(task, store, setup, savepoint);
    setup_release(setup);
    return task_ok(task);
}
