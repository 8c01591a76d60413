#include "vtab/schema_guard.h"

#include "base/sql.h"

typedef bool Suspicion(const char *definition, const char *name);

static bool is_like(const char *sql, const char *pattern) {
    return sqlite3_strlike(pattern, sql, '\\') == 0;
}

// Where the next mention of the name ends, or NULL.
static const char *after_mention(const char *sql, const char *name) {
    size_t size = strlen(name);
    for (; *sql; sql++)
        if ((*sql | 0x20) == (*name | 0x20) && sqlite3_strnicmp(sql, name, (int)size) == 0)
            return sql + size;
    return NULL;
}

// SQLite stops views and triggers. It lets a CHECK constraint through, even from PRAGMA
// integrity_check, and also generated columns and indexes that it read before we were loaded.
static bool may_call(const char *sql, const char *function) {
    if (is_like(sql, "CREATE VIEW %") || is_like(sql, "CREATE TRIGGER %"))
        return false;
    // FTS4 writes its arguments into SQL of its own.
    if (is_like(sql, "%USING%fts%compress%") && after_mention(sql, function))
        return true;
    if (is_like(sql, "CREATE VIRTUAL TABLE %"))
        return false;
    // The name is followed by what could be its arguments, perhaps after a comment.
    while ((sql = after_mention(sql, function))) {
        char next = sql[strspn(sql, "\"'`] \t\n\v\f\r\xef\xbb\xbf")];
        if (next == '(' || next == '/' || next == '-')
            return true;
    }
    return false;
}

// FTS4 and FTS5 read the table that `content` names with SQL of their own.
static bool may_read(const char *sql, const char *suffix) {
    return is_like(sql, "%VIRTUAL%USING%fts%") && after_mention(sql, suffix);
}

static bool refuse_suspects(Task *task, sqlite3 *db, Suspicion *is_suspect, const char *name,
                            const char *description) {
    for (int i = 0; sqlite3_db_name(db, i) && task_ok(task); i++) {
        if (strcmp(sqlite3_db_name(db, i), "temp") == 0)
            continue;
        sqlite3_stmt *row = sql_prepare(task, db, "SELECT sql, name FROM \"%w\".sqlite_master",
                                        sqlite3_db_name(db, i));
        while (sql_step(task, row)) {
            if (!is_suspect((const char *)column_text(task, row, 0).data, name))
                continue;
            Bytes suspect = column_text(task, row, 1);
            task_fail(task, SQLITE_ERROR, "unsafe use of %s: the definition of '%.*s' names it",
                      description, BYTES_FORMAT(suspect));
        }
        sqlite3_finalize(row);
    }
    return task_ok(task);
}

bool refuse_if_schema_calls(Task *task, sqlite3 *db, const char *function) {
    return refuse_suspects(task, db, may_call, function, function);
}

bool refuse_if_schema_reads_concordance(Task *task, sqlite3 *db) {
    return refuse_suspects(task, db, may_read, "_concordance", "a concordance");
}
