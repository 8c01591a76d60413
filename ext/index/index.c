#include "index/index.h"

#include "base/names.h"
#include "base/sql.h"

Connection *connection_create(sqlite3 *db) {
    Connection *connection = calloc(1, sizeof *connection);
    if (connection)
        *connection = (Connection){.references = 1, .db = db};
    return connection;
}

void connection_release(void *connection) {
    if (--((Connection *)connection)->references == 0)
        free(connection);
}

Index *index_open(Task *task, Connection *connection, const char *schema, const char *name) {
    for (Index *index = connection->indexes; index; index = index->next) {
        if (sqlite3_stricmp(index->schema, schema) != 0 || sqlite3_stricmp(index->name, name) != 0)
            continue;
        // SQLite connects anew when it has reloaded the schema. That follows a rollback of DDL,
        // after which a schema_version can come round again, or an ATTACH of another file.
        index->knows_data_version = false;
        if (index->live.schema_may_be_uncommitted && !index->is_updating)
            live_forget(&index->live);
        index->references++;
        return index;
    }
    Index *index = allocate(task, 1, sizeof *index);
    if (!index)
        return NULL;
    *index = (Index){connection, connection->indexes, .references = 1,
                     .schema = copy_string(task, schema, strlen(schema)),
                     .name = copy_string(task, name, strlen(name))};
    index->store = (Store){connection->db, index->schema, .name = index->name};
    connection->indexes = index;
    connection->references++;
    if (task_ok(task))
        return index;
    index_release(index);
    return NULL;
}

void index_forget(Index *index) {
    live_close(&index->live);
    snapshot_release(index->current);
    snapshot_release(index->stored);
    setup_release(index->setup);
    index->current = index->stored = NULL;
    index->setup = NULL;
    index->knows_data_version = false;
    store_close(&index->store);
}

void index_release(void *reference) {
    Index *index = reference;
    if (!index || --index->references > 0)
        return;
    Connection *connection = index->connection;
    Index **link = &connection->indexes;
    while (*link != index)
        link = &(*link)->next;
    *link = index->next;
    if (connection->last_planned == index)
        connection->last_planned = NULL;
    index_forget(index);
    sql_discard(&index->interrupt_probe);
    free(index->schema);
    free(index->name);
    free(index);
    connection_release(connection);
}

// SQLite resolves the name by its own rules, and planning the query shows us what it found.
static Index *plan_query_of(Task *task, Connection *connection, const char *schema,
                            const char *name) {
    connection->last_planned = NULL;
    sqlite3_stmt *query =
        schema
            ? sql_prepare(task, connection->db, "SELECT 1 FROM \"%w\".\"%w\" LIMIT 0", schema, name)
            : sql_prepare(task, connection->db, "SELECT 1 FROM \"%w\" LIMIT 0", name);
    Index *index = connection->last_planned;
    if (index && sqlite3_stricmp(index->name, name) == 0) {
        sql_step(task, query); // plans again if the schema turns out to have changed
        index = connection->last_planned;
    }
    if (!task_ok(task) || (index && sqlite3_stricmp(index->name, name) != 0))
        index = NULL;
    if (index)
        index->references++;
    sqlite3_finalize(query);
    if (task->code == SQLITE_ERROR)
        task_clear(task);
    return index;
}

Index *connection_find_index(Task *task, Connection *connection, Bytes name) {
    if (!task_ok(task))
        return NULL;
    Index *index = plan_query_of(task, connection, NULL, (const char *)name.data);
    StringList parts = {0};
    if (!index && task_ok(task) && name_list_split(task, &parts, name, '.') &&
        string_count(&parts) <= 2)
        index =
            plan_query_of(task, connection, string_count(&parts) == 2 ? name_at(&parts, 0) : NULL,
                          name_at(&parts, string_count(&parts) - 1));
    string_list_free(&parts);
    if (!index)
        task_fail(task, SQLITE_ERROR, "no such index: '%.*s'", BYTES_FORMAT(name));
    return index;
}

// SQLite 3.40 has no sqlite3_is_interrupted, but any statement fails once it is.
static void notice_interrupt(Task *task, void *context) {
    Index *index = context;
    sql_step_integer(task, sql_keep(task, index->store.db, &index->interrupt_probe, "SELECT 1"));
}

Task index_task(Index *index) {
    return (Task){.poll = notice_interrupt, .poll_context = index};
}

sqlite3_stmt *index_hold_transaction(Task *task, const Index *index) {
    sqlite3_stmt *hold =
        sql_prepare(task, index->store.db, "SELECT 1 FROM \"%w\".sqlite_master", index->schema);
    sql_step(task, hold);
    return hold;
}

bool index_load_stored(Task *task, Index *index) {
    if (!task_ok(task))
        return false;
    Snapshot *stored = snapshot_load(task, &index->store, index->stored);
    if (!stored) {
        // If the options are lost too, or are of a newer format, that is the thing to say.
        Task options = {0};
        if (task->code == SQLITE_CORRUPT_VTAB)
            setup_release(setup_load(&options, &index->store));
        if (!task_ok(&options)) {
            task_clear(task);
            task_adopt(task, &options);
        }
        return false;
    }
    snapshot_release(index->stored);
    index->stored = stored;
    if (index->setup && index->setup->hash == stored->options_hash)
        return true;
    live_forget(&index->live);
    setup_release(index->setup);
    index->setup = setup_load(task, &index->store);
    if (index->setup && index->setup->hash != stored->options_hash)
        task_corrupt(task, "the segments were made under other options");
    return task_ok(task);
}

bool index_load_current(Task *task, Index *index) {
    // Outside a write transaction, an unchanged data version means an unchanged database.
    sqlite3 *db = index->store.db;
    unsigned version = 0;
    bool has_version =
        sqlite3_txn_state(db, index->schema) == SQLITE_TXN_READ &&
        sqlite3_file_control(db, index->schema, SQLITE_FCNTL_DATA_VERSION, &version) == SQLITE_OK;
    if (has_version && index->knows_data_version && version == index->data_version)
        return task_ok(task);
    if (index->is_updating)
        return task_fail(task, SQLITE_LOCKED, "the index cannot be read by its own source");
    index->knows_data_version = false;
    snapshot_release(index->current);
    index->current = NULL;
    if (!index_load_stored(task, index))
        return false;
    index->is_updating = true;
    index->current = index->setup->is_live ? live_snapshot(task, &index->live, index->setup,
                                                           &index->store, index->stored)
                                           : snapshot_retain(index->stored);
    index->is_updating = false;
    index->knows_data_version = has_version && index->current;
    index->data_version = version;
    return task_ok(task);
}
