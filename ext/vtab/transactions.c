#include "vtab/transactions.h"

#include "index/autostore.h"
#include "index/companions.h"
#include "vtab/cursor.h"

static Connection *connection_of(sqlite3_vtab *vtab) {
    return ((Table *)vtab)->index->connection;
}

int info_update(sqlite3_vtab *vtab, int count, sqlite3_value **values, sqlite3_int64 *rowid) {
    (void)count, (void)values, (void)rowid;
    Task task = {0};
    task_fail(&task, SQLITE_ERROR, "table %s_" INFO_SUFFIX " may not be modified",
              ((Table *)vtab)->index->name);
    return table_report(&task, (Table *)vtab);
}

int info_begin(sqlite3_vtab *vtab) {
    autostore_begin_transaction(connection_of(vtab));
    return SQLITE_OK;
}

int info_sync(sqlite3_vtab *vtab) {
    Task task = {0};
    autostore_before_commit(&task, connection_of(vtab));
    return table_report(&task, (Table *)vtab);
}

int info_commit(sqlite3_vtab *vtab) {
    autostore_end_transaction(connection_of(vtab), true);
    return SQLITE_OK;
}

int info_rollback(sqlite3_vtab *vtab) {
    autostore_end_transaction(connection_of(vtab), false);
    return SQLITE_OK;
}

static void log_hook(sqlite3_context *result, int count, sqlite3_value **values) {
    (void)count, (void)values;
    Task task = {0};
    if (!autostore_join(&task, sqlite3_user_data(result)))
        sqlite3_result_error_code(result, task.code);
    task_clear(&task);
}

// It is innocuous: outside a write transaction it does nothing.
int log_hook_register(Connection *connection) {
    connection->references++; // SQLite releases it even on failure
    return sqlite3_create_function_v2(connection->db, LOG_HOOK, 0, SQLITE_UTF8 | SQLITE_INNOCUOUS,
                                      connection, log_hook, NULL, NULL, connection_release);
}
