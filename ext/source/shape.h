// What the schema says about a source table or view.
#pragma once

#include "base/names.h"
#include "base/sqlite.h"

typedef enum { SHAPE_MISSING, SHAPE_TABLE, SHAPE_VIRTUAL_TABLE, SHAPE_VIEW } ShapeKind;

// Names in these lists have their final NUL.
typedef struct {
    ShapeKind kind;
    char *name; // as the schema spells it
    StringList columns, primary_key;
    const char *rowid;    // a name that reaches it, or NULL
    bool key_is_rowid;    // the primary key is an INTEGER PRIMARY KEY
    size_t unique_keys;   // the rowid is one
    bool key_is_binary;   // a WITHOUT ROWID table's primary key compares as BINARY
    Buffer storage_order; // ORDER BY terms over the alias `s`; empty for a view
} Shape;

// A table that does not exist is no failure: its kind is SHAPE_MISSING.
bool shape_read(Task *task, sqlite3 *db, const char *schema, const char *name, Shape *shape);
void shape_free(Shape *shape);

// The column's name as the schema spells it, or NULL. Names of the rowid count as columns.
const char *shape_column(const Shape *shape, const char *name);
bool shape_is_rowid(const Shape *shape, const char *column);
bool shape_is_implicit_rowid(const Shape *shape, const char *column);
// Whether `column` is the table's one and only unique key, and is BINARY.
bool shape_is_only_key(const Shape *shape, const char *column);
