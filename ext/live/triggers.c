#include "live/triggers.h"

#include "base/hash.h"
#include "base/sql.h"

// Keys are noted both before and after a write. A user's AFTER trigger can keep ours from running,
// with RAISE(IGNORE); and only afterwards is a new rowid, or a replaced default, known.
typedef enum {
    BEFORE_INSERT,
    AFTER_INSERT,
    BEFORE_UPDATE,
    AFTER_UPDATE,
    BEFORE_DELETE,
    AFTER_DELETE,
    KEEP_LATEST, // on the log
    TRIGGER_COUNT
} Trigger;

static const struct {
    const char *suffix, *event;
} TRIGGERS[TRIGGER_COUNT] = {
    {"before_insert", "BEFORE INSERT"},     {"after_insert", "AFTER INSERT"},
    {"before_update", "BEFORE UPDATE"},     {"after_update", "AFTER UPDATE"},
    {"before_delete", "BEFORE DELETE"},     {"after_delete", "AFTER DELETE"},
    {LOG_SUFFIX "_latest", "AFTER INSERT"},
};

// UPDATE OF would miss generated columns and SET rowid; and 1 equals 1.0, but reads differently.
static void append_differs(Task *task, Buffer *sql, const Shape *shape, const char *column) {
    sql_append(task, sql, "old.\"%w\" IS NOT new.\"%w\"", column, column);
    if (!shape_is_rowid(shape, column))
        sql_append(task, sql, " COLLATE BINARY OR typeof(old.\"%w\") <> typeof(new.\"%w\")", column,
                   column);
}

static void append_update(Task *task, Buffer *sql, const char *insert, const TableRules *source,
                          const Shape *shape) {
    // The old key goes last: a reader has least to redo when the newest note is not a NULL.
    sql_append(task, sql,
               "%s(CASE WHEN old.\"%w\" IS NOT new.\"%w\" COLLATE BINARY THEN new.\"%w\" END);"
               "%s(CASE WHEN ",
               insert, source->key, source->key, source->key, insert);
    append_differs(task, sql, shape, source->key);
    // Rows that share a key are joined in storage order, so a change to that counts too.
    size_t order_count = shape->rowid ? 1 : string_count(&shape->primary_key);
    for (size_t i = 0; i < string_count(&source->columns) + order_count; i++) {
        const char *column = i >= order_count ? name_at(&source->columns, i - order_count)
                             : shape->rowid   ? shape->rowid
                                              : name_at(&shape->primary_key, i);
        if (sqlite3_stricmp(column, source->key) != 0) {
            sql_append(task, sql, " OR ");
            append_differs(task, sql, shape, column);
        }
    }
    sql_append(task, sql, " THEN old.\"%w\" END);", source->key);
}

// The trigger's definition from its name on, which is how the schema keeps it.
static void define(Task *task, Buffer *sql, Trigger trigger, const char *index,
                   const TableRules *source, const Shape *shape) {
    sql->size = 0;
    sql_append(task, sql, "\"%w_%s\" " OWNER_TAG " %s ON \"%w%s\" BEGIN", index,
               TRIGGERS[trigger].suffix, TRIGGERS[trigger].event,
               trigger == KEEP_LATEST ? index : source->name,
               trigger == KEEP_LATEST ? "_" LOG_SUFFIX : "");
    // No conflict clause: the outer statement's would override it.
    Buffer start = {0};
    sql_append(task, &start, "\n  INSERT INTO \"%w_" LOG_SUFFIX "\"(file) VALUES ", index);
    const char *insert = buffer_string(&start);
    if (trigger == KEEP_LATEST)
        sql_append(task, sql,
                   "\n  DELETE FROM \"%w_" LOG_SUFFIX "\" WHERE file IS new.file AND id < new.id;",
                   index);
    else if (trigger == BEFORE_UPDATE || trigger == AFTER_UPDATE)
        append_update(task, sql, insert, source, shape);
    else if (trigger == BEFORE_INSERT && shape_is_rowid(shape, source->key))
        sql_append(task, sql, "%s(nullif(new.\"%w\", -1));", insert, source->key);
    else
        sql_append(task, sql, "%s(%s.\"%w\");", insert, trigger <= AFTER_INSERT ? "new" : "old",
                   source->key);
    sql_append(task, sql, "\nEND");
    buffer_free(&start);
}

// The stored definition of one of our objects, to be freed; NULL if there is none.
static char *our_definition(Task *task, const Store *store, const char *type, const char *suffix) {
    return sql_string(task, store->db,
                      "SELECT sql FROM \"%w\".sqlite_master WHERE type = %Q AND name = '%q_%s' "
                      "COLLATE NOCASE AND instr(sql, '" OWNER_TAG "')",
                      store->schema, type, store->name, suffix);
}

static bool is_ours(Task *task, const Store *store, const char *type, const char *suffix) {
    char *definition = our_definition(task, store, type, suffix);
    free(definition);
    return definition != NULL;
}

static void drop_if_ours(Task *task, const Store *store, const char *type, const char *suffix) {
    if (is_ours(task, store, type, suffix))
        sql_run(task, store->db, "DROP %s \"%w\".\"%w_%s\"", type, store->schema, store->name,
                suffix);
}

bool triggers_drop(Task *task, const Store *store) {
    for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++)
        drop_if_ours(task, store, "trigger", TRIGGERS[trigger].suffix);
    return task_ok(task);
}

bool triggers_install(Task *task, const Store *store, const TableRules *source,
                      const Shape *shape) {
    triggers_drop(task, store);
    // UNIQUE can never fail here. It gives an index on `file` that is renamed with its table.
    if (!is_ours(task, store, "table", LOG_SUFFIX))
        sql_run(task, store->db,
                "CREATE TABLE " LOG_TABLE "(" OWNER_TAG
                " id INTEGER PRIMARY KEY, file, stamp DEFAULT (random()), UNIQUE (file, id))",
                store->schema, store->name);
    Buffer sql = {0};
    for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++) {
        define(task, &sql, trigger, store->name, source, shape);
        sql_run(task, store->db, "CREATE TRIGGER \"%w\".%s", store->schema, buffer_string(&sql));
    }
    buffer_free(&sql);
    return task_ok(task);
}

bool triggers_are_intact(Task *task, const Store *store, const TableRules *source,
                         const Shape *shape) {
    bool is_intact = true;
    Buffer expected = {0};
    for (Trigger trigger = 0; trigger < TRIGGER_COUNT && is_intact; trigger++) {
        define(task, &expected, trigger, store->name, source, shape);
        char *found = our_definition(task, store, "trigger", TRIGGERS[trigger].suffix);
        const char *from_name = found ? strchr(found, '"') : NULL;
        is_intact = from_name && sqlite3_stricmp(from_name, buffer_string(&expected)) == 0;
        free(found);
    }
    buffer_free(&expected);
    return is_intact && task_ok(task);
}

static bool is_trigger_of(const char *index, Bytes name) {
    size_t size = strlen(index);
    if (name.size <= size || sqlite3_strnicmp((const char *)name.data, index, (int)size) != 0)
        return false;
    for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++)
        if (bytes_equal(bytes_from(name, size + 1), bytes_of(TRIGGERS[trigger].suffix)))
            return true;
    return false;
}

uint64_t triggers_fingerprint(Task *task, const Store *store) {
    uint64_t fingerprint = 0;
    sqlite3_stmt *row = sql_prepare(
        task, store->db, "SELECT name, sql, rowid FROM \"%w\".sqlite_master", store->schema);
    while (sql_step(task, row))
        if (is_trigger_of(store->name, column_text(task, row, 0)))
            fingerprint +=
                hash_bytes(column_text(task, row, 1), (uint64_t)sqlite3_column_int64(row, 2));
    sqlite3_finalize(row);
    return fingerprint;
}

bool log_drop(Task *task, const Store *store) {
    drop_if_ours(task, store, "table", LOG_SUFFIX);
    return task_ok(task);
}

bool log_rename(Task *task, const Store *store, const char *new_name) {
    if (is_ours(task, store, "table", LOG_SUFFIX))
        sql_run(task, store->db, "ALTER TABLE " LOG_TABLE " RENAME TO \"%w_" LOG_SUFFIX "\"",
                store->schema, store->name, new_name);
    return task_ok(task);
}
