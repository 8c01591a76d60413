#include "source/shape.h"

#include "base/sql.h"

static const char *const ROWID_NAMES[] = {"rowid", "_rowid_", "oid"};

static const char *text_at(Task *task, sqlite3_stmt *row, int column) {
    return (const char *)column_text(task, row, column).data;
}

static const char *declared_column(const Shape *shape, const char *name) {
    for (size_t i = 0; i < string_count(&shape->columns); i++)
        if (sqlite3_stricmp(name_at(&shape->columns, i), name) == 0)
            return name_at(&shape->columns, i);
    return NULL;
}

static void read_kind(Task *task, sqlite3 *db, const char *schema, const char *name, Shape *shape) {
    sqlite3_stmt *row =
        sql_prepare(task, db,
                    "SELECT name, type = 'view', rootpage > 0 FROM \"%w\".sqlite_master "
                    "WHERE type IN ('table', 'view') AND name = %Q COLLATE NOCASE",
                    schema, name);
    if (sql_step(task, row)) {
        const char *spelled = text_at(task, row, 0);
        shape->name = copy_string(task, spelled, strlen(spelled));
        shape->kind = sqlite3_column_int(row, 1)   ? SHAPE_VIEW
                      : sqlite3_column_int(row, 2) ? SHAPE_TABLE
                                                   : SHAPE_VIRTUAL_TABLE;
    }
    sqlite3_finalize(row);
}

static void read_columns(Task *task, sqlite3 *db, const char *schema, Shape *shape) {
    enum { NAME = 1, RANK_IN_KEY = 5 };
    sqlite3_stmt *row = sql_prepare(task, db, "PRAGMA \"%w\".table_xinfo(%Q)", schema, shape->name);
    while (sql_step(task, row)) {
        name_list_add(task, &shape->columns, text_at(task, row, NAME));
        if (sqlite3_column_int(row, RANK_IN_KEY) > 0)
            name_list_add(task, &shape->primary_key, text_at(task, row, NAME));
    }
    sqlite3_finalize(row);
}

// Given the name of a table, index_xinfo has rows only if that is WITHOUT ROWID.
static bool read_storage_key(Task *task, sqlite3 *db, const char *schema, Shape *shape) {
    enum { NAME = 2, IS_DESCENDING, COLLATION, IS_IN_KEY };
    sqlite3_stmt *row = sql_prepare(task, db, "PRAGMA \"%w\".index_xinfo(%Q)", schema, shape->name);
    while (sql_step(task, row)) {
        if (!sqlite3_column_int(row, IS_IN_KEY))
            continue;
        const char *collation = text_at(task, row, COLLATION);
        shape->key_is_binary = sqlite3_stricmp(collation, "BINARY") == 0;
        sql_append(task, &shape->storage_order, "%ss.\"%w\" COLLATE \"%w\"%s",
                   shape->storage_order.size ? ", " : "", text_at(task, row, NAME), collation,
                   sqlite3_column_int(row, IS_DESCENDING) ? " DESC" : "");
    }
    sqlite3_finalize(row);
    return shape->storage_order.size > 0;
}

// Returns whether the primary key has an index, which the rowid does not need.
static bool read_indexes(Task *task, sqlite3 *db, const char *schema, Shape *shape) {
    enum { IS_UNIQUE = 2, ORIGIN };
    bool key_has_index = false;
    sqlite3_stmt *row = sql_prepare(task, db, "PRAGMA \"%w\".index_list(%Q)", schema, shape->name);
    while (sql_step(task, row)) {
        shape->unique_keys += sqlite3_column_int(row, IS_UNIQUE) != 0;
        key_has_index |= strcmp(text_at(task, row, ORIGIN), "pk") == 0;
    }
    sqlite3_finalize(row);
    return key_has_index;
}

bool shape_read(Task *task, sqlite3 *db, const char *schema, const char *name, Shape *shape) {
    *shape = (Shape){0};
    read_kind(task, db, schema, name, shape);
    if (shape->kind == SHAPE_MISSING || !task_ok(task))
        return task_ok(task);
    read_columns(task, db, schema, shape);
    if (shape->kind == SHAPE_VIEW)
        return task_ok(task);
    bool key_has_index = read_indexes(task, db, schema, shape);
    if (read_storage_key(task, db, schema, shape))
        return task_ok(task);
    shape->unique_keys++;
    shape->key_is_rowid =
        shape->kind == SHAPE_TABLE && string_count(&shape->primary_key) == 1 && !key_has_index;
    shape->rowid = shape->key_is_rowid ? name_at(&shape->primary_key, 0) : NULL;
    for (size_t i = 0; i < LENGTH_OF(ROWID_NAMES) && !shape->rowid; i++)
        if (!declared_column(shape, ROWID_NAMES[i]))
            shape->rowid = ROWID_NAMES[i];
    if (shape->rowid)
        sql_append(task, &shape->storage_order, "s.\"%w\"", shape->rowid);
    return task_ok(task);
}

void shape_free(Shape *shape) {
    free(shape->name);
    string_list_free(&shape->columns);
    string_list_free(&shape->primary_key);
    buffer_free(&shape->storage_order);
    *shape = (Shape){0};
}

const char *shape_column(const Shape *shape, const char *name) {
    const char *column = declared_column(shape, name);
    for (size_t i = 0; i < LENGTH_OF(ROWID_NAMES) && !column; i++)
        if (sqlite3_stricmp(name, ROWID_NAMES[i]) == 0)
            column = shape->rowid;
    return column;
}

bool shape_is_rowid(const Shape *shape, const char *column) {
    return shape->rowid && sqlite3_stricmp(shape->rowid, column) == 0;
}

bool shape_is_implicit_rowid(const Shape *shape, const char *column) {
    return !declared_column(shape, column);
}

bool shape_is_only_key(const Shape *shape, const char *column) {
    return shape->unique_keys == 1 && string_count(&shape->primary_key) == 1 &&
           sqlite3_stricmp(name_at(&shape->primary_key, 0), column) == 0 &&
           (shape->key_is_rowid || shape->key_is_binary);
}
