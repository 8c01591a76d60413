#include "vtab/call.h"

#include "base/sql.h"
#include "vtab/module.h"

typedef struct {
    Connection *connection;
    const Function *function;
} Registration;

// Whether the name is followed by what could be its arguments, perhaps after a comment.
static bool seems_to_call(const char *sql, const char *function) {
    size_t size = strlen(function);
    for (; *sql; sql++) {
        if ((*sql | 0x20) != 'i' || sqlite3_strnicmp(sql, function, (int)size) != 0)
            continue;
        const char *after = sql + size + strspn(sql + size, "\"'`] \t\n\v\f\r\xef\xbb\xbf");
        if (*after == '(' || *after == '/' || *after == '-')
            return true;
    }
    return false;
}

// SQLite lets a CHECK constraint call a direct-only function, even from PRAGMA integrity_check, and
// a function cannot tell who calls it. So we refuse while any table's definition might.
static bool refuse_if_a_table_calls(Task *task, sqlite3 *db, const char *function) {
    for (int i = 0; sqlite3_db_name(db, i) && task_ok(task); i++) {
        if (strcmp(sqlite3_db_name(db, i), "temp") == 0)
            continue;
        sqlite3_stmt *row = sql_prepare(task, db, "SELECT sql, name FROM \"%w\".sqlite_master",
                                        sqlite3_db_name(db, i));
        while (sql_step(task, row)) {
            const char *sql = (const char *)column_text(task, row, 0).data;
            if (sqlite3_strlike("CREATE VIEW %", sql, 0) != 0 &&
                sqlite3_strlike("CREATE TRIGGER %", sql, 0) != 0 &&
                sqlite3_strlike("%CHECK%", sql, 0) == 0 && seems_to_call(sql, function))
                task_fail(task, SQLITE_ERROR,
                          "unsafe use of %s(): the definition of the table '%.*s' names it",
                          function, BYTES_FORMAT(column_text(task, row, 1)));
        }
        sqlite3_finalize(row);
    }
    return task_ok(task);
}

static void site_free(void *context) {
    CallSite *site = context;
    if (site) {
        rereader_close(&site->rereader);
        index_release(site->index);
    }
    free(site);
}

static CallSite *site_create(Task *task, const Call *call, const Function *function) {
    refuse_if_a_table_calls(task, call->connection->db, function->name);
    CallSite *site = allocate(task, 1, sizeof *site);
    if (site && function->takes_an_index)
        site->index =
            connection_find_index(task, call->connection, value_text(task, call->values[0]));
    return site;
}

static void report(const Task *task, const Call *call) {
    char *message = failure_message(task, call->index);
    if (message)
        sqlite3_result_error(call->result, message, -1);
    if (task->code == SQLITE_NOMEM || (task->message && !message))
        sqlite3_result_error_nomem(call->result);
    else
        sqlite3_result_error_code(call->result, task->code);
    sqlite3_free(message);
}

static void dispatch(sqlite3_context *result, int count, sqlite3_value **values) {
    const Registration *registration = sqlite3_user_data(result);
    const Function *function = registration->function;
    Call call = {result, registration->connection, .count = count, .values = values};
    CallSite *known = count > 0 ? sqlite3_get_auxdata(result, 0) : NULL;
    Task task = {0};
    call.site = known ? known : site_create(&task, &call, function);
    call.index = call.site ? call.site->index : NULL;
    if (task_ok(&task)) {
        task = call.index ? index_task(call.index) : task;
        function->run(&task, &call);
    }
    if (!task_ok(&task))
        report(&task, &call);
    if (!known && count > 0 && task_ok(&task))
        sqlite3_set_auxdata(result, 0, call.site, site_free);
    else if (!known)
        site_free(call.site);
    task_clear(&task);
}

static void registration_free(void *context) {
    connection_release(((Registration *)context)->connection);
    free(context);
}

int function_register(Connection *connection, const Function *function) {
    int code = SQLITE_OK;
    for (int count = function->fewest_arguments;
         count <= function->most_arguments && code == SQLITE_OK; count++) {
        Registration *registration = malloc(sizeof *registration);
        if (!registration)
            return SQLITE_NOMEM;
        *registration = (Registration){connection, function};
        connection->references++; // SQLite frees the registration even on failure
        code = sqlite3_create_function_v2(connection->db, function->name, count,
                                          SQLITE_UTF8 | SQLITE_DIRECTONLY, registration, dispatch,
                                          NULL, NULL, registration_free);
    }
    return code;
}
