#include "index/lifecycle.h"

#include "base/sql.h"
#include "index/maintain.h"
#include "index/views.h"
#include "live/baseline.h"
#include "live/triggers.h"
#include "options/binding.h"

bool index_create(Task *task, Index *index, Companions companions, int argument_count,
                  const char *const *arguments) {
    Store *store = &index->store;
    index_forget(index);
    Options options;
    options_parse(task, &options, argument_count, arguments);
    Setup *as_typed = setup_create(task, &options, index->schema);
    // The statement has already counted itself.
    int64_t before = schema_version(task, store, NULL) - 1;
    store_create(task, store);
    Setup *setup = as_typed && task_ok(task) ? options_bind(task, store, as_typed) : NULL;
    for (size_t i = 0; setup && i < companions.count; i++)
        sql_run(task, store->db,
                "CREATE VIRTUAL TABLE \"%w\".\"%w_%s\" USING " COMPANION_MODULE "(%s%s)",
                index->schema, index->name, companions.suffixes[i], companions.suffixes[i],
                setup->directory.path ? ", TEXT" : "");
    baselines_carry(task, store, before, schema_version(task, store, NULL));
    if (setup)
        index_build(task, index, setup);
    setup_release(setup);
    setup_release(as_typed);
    return task_ok(task);
}

static bool has_companion(Task *task, const Index *index, const char *suffix) {
    return sql_integer(task, index->store.db,
                       "SELECT 1 FROM \"%w\".sqlite_master WHERE name = '%q_%s' COLLATE NOCASE "
                       "AND rootpage = 0 AND type = 'table' AND instr(sql, 'USING " COMPANION_MODULE
                       "(')",
                       index->schema, index->name, suffix);
}

// However many statements we run inside a DROP or an ALTER TABLE, that one then sets the schema's
// version to one more than it began with.
static int64_t version_after_statement(int64_t before) {
    return before + 1;
}

bool index_drop(Task *task, Index *index, Companions companions) {
    Store *store = &index->store;
    if (index->is_updating)
        return task_fail(task, SQLITE_LOCKED, "the index is being updated");
    int64_t before = schema_version(task, store, NULL);
    index_forget(index);
    // This goes first because SQLite refuses it while any query runs, and then nothing is lost.
    store_drop(task, store);
    views_drop(task, store, index->name);
    triggers_drop(task, store);
    log_drop(task, store);
    for (size_t i = 0; i < companions.count; i++)
        if (has_companion(task, index, companions.suffixes[i]))
            sql_run(task, store->db, "DROP TABLE \"%w\".\"%w_%s\"", index->schema, index->name,
                    companions.suffixes[i]);
    return baselines_carry(task, store, before, version_after_statement(before));
}

// The setup, if the index is live and its triggers are in order; else NULL. An index in any other
// state can be renamed too, and then still asks for its remedy.
static Setup *following_setup(Task *task, Store *store, Shape *shape) {
    if (!task_ok(task))
        return NULL;
    Setup *setup = setup_load(task, store);
    bool is_following = setup && setup->is_live &&
                        live_source_shape(task, setup, store->db, shape) &&
                        triggers_are_intact(task, store, &setup->table, shape);
    if (task->code == SQLITE_ERROR || task->code == SQLITE_CORRUPT_VTAB)
        task_clear(task);
    if (is_following)
        return setup;
    setup_release(setup);
    return NULL;
}

// SQLite runs this with legacy ALTER semantics, so it rewrites neither our views nor our triggers.
bool index_rename(Task *task, Index *index, Companions companions, const char *new_name) {
    Store *store = &index->store, renamed = {store->db, store->schema, .name = new_name};
    int64_t before = schema_version(task, store, NULL), after = version_after_statement(before);
    Shape shape = {0};
    Setup *following = following_setup(task, store, &shape);
    bool had_baseline = following && baseline_is_current(task, store, before);
    ViewSet views = views_drop(task, store, new_name);
    triggers_drop(task, store);
    log_rename(task, store, new_name);
    store_rename(task, store, new_name);
    index->connection->is_renaming = true;
    for (size_t i = 0; i < companions.count; i++)
        if (has_companion(task, index, companions.suffixes[i]))
            sql_run(task, store->db, "ALTER TABLE \"%w\".\"%w_%s\" RENAME TO \"%w_%s\"",
                    index->schema, index->name, companions.suffixes[i], new_name,
                    companions.suffixes[i]);
    index->connection->is_renaming = false;
    if (following)
        triggers_install(task, &renamed, &following->table, &shape);
    views_restore(task, &renamed, views);
    baselines_carry(task, store, before, after);
    if (had_baseline)
        baseline_write(task, &renamed, after);
    store_close(&renamed);
    setup_release(following);
    shape_free(&shape);
    return task_ok(task);
}
