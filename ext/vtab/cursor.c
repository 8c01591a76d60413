#include "vtab/cursor.h"

int table_report(Task *task, Table *table) {
    int code = task->code;
    if (code != SQLITE_OK) {
        sqlite3_free(table->base.zErrMsg);
        table->base.zErrMsg = failure_message(task, table->index);
        task_clear(task);
    }
    return code;
}

// Leaves the cursor as it was when it was opened.
static void let_go(const TableKind *kind, Cursor *cursor) {
    kind->release(cursor);
    memset(cursor + 1, 0, kind->cursor_size - sizeof *cursor);
    pin_clear(&cursor->pin, &cursor->index->store);
    snapshot_release(cursor->snapshot);
    setup_release(cursor->setup);
    cursor->snapshot = NULL;
    cursor->setup = NULL;
    cursor->has_row = false;
}

void cursor_free(const TableKind *kind, Cursor *cursor) {
    if (cursor)
        let_go(kind, cursor);
    free(cursor);
}

int cursor_open(sqlite3_vtab *vtab, sqlite3_vtab_cursor **opened) {
    Table *table = (Table *)vtab;
    Cursor *cursor = table->spare ? table->spare : calloc(1, table->kind->cursor_size);
    if (!cursor)
        return SQLITE_NOMEM;
    table->spare = NULL;
    cursor->index = table->index;
    cursor->has_row = false;
    table->index->open_cursors++;
    *opened = &cursor->base;
    return SQLITE_OK;
}

int cursor_close(sqlite3_vtab_cursor *base) {
    Cursor *cursor = (Cursor *)base;
    Table *table = (Table *)base->pVtab;
    pin_clear(&cursor->pin, &cursor->index->store);
    if (--table->index->open_cursors == 0)
        table->index->is_in_one_query = false;
    if (table->kind->keeps_a_spare && !table->spare)
        table->spare = cursor;
    else
        cursor_free(table->kind, cursor);
    return SQLITE_OK;
}

// A rollback can take away the very rows that a cursor is reading, which is not damage.
static void excuse_rollback(Task *task, const Cursor *cursor) {
    Task probe = {0};
    Snapshot *now = snapshot_load(&probe, &cursor->index->store, NULL);
    if (now && now->manifest_hash != cursor->snapshot->manifest_hash) {
        task_clear(task);
        task_fail(task, SQLITE_ABORT, "the index was rolled back while this query was reading it");
    }
    snapshot_release(now);
    task_clear(&probe);
}

static int finish(Task *task, Cursor *cursor) {
    if (task_ok(task))
        return SQLITE_OK;
    Table *table = (Table *)cursor->base.pVtab;
    if (task->code == SQLITE_CORRUPT_VTAB && cursor->pin.snapshot)
        excuse_rollback(task, cursor);
    let_go(table->kind, cursor);
    return table_report(task, table);
}

// A cursor keeps to one snapshot until it is closed, however often a join starts it again.
static bool take_snapshot(Task *task, const TableKind *kind, Cursor *cursor) {
    Index *index = cursor->index;
    if (!index_load_current(task, index))
        return false;
    if (cursor->snapshot != index->current || cursor->setup != index->setup) {
        let_go(kind, cursor);
        cursor->snapshot = snapshot_retain(index->current);
        cursor->setup = setup_retain(index->setup);
    }
    pin_set(&cursor->pin, &index->store, cursor->snapshot);
    return true;
}

int cursor_filter(sqlite3_vtab_cursor *base, int flags, const char *letters, int count,
                  sqlite3_value **values) {
    (void)count;
    Cursor *cursor = (Cursor *)base;
    const TableKind *kind = table_of(cursor)->kind;
    Task task = index_task(cursor->index);
    cursor->has_row = false;
    if (flags == PLAN_IS_EMPTY)
        return SQLITE_OK;
    if (!cursor->pin.snapshot && !take_snapshot(&task, kind, cursor))
        return finish(&task, cursor);
    cursor->has_row =
        kind->start(&task, cursor, (Arguments){flags, letters ? letters : "", values});
    return finish(&task, cursor);
}

int cursor_next(sqlite3_vtab_cursor *base) {
    Cursor *cursor = (Cursor *)base;
    Task task = index_task(cursor->index);
    cursor->has_row = cursor->has_row && table_of(cursor)->kind->next(&task, cursor);
    return finish(&task, cursor);
}

int cursor_eof(sqlite3_vtab_cursor *base) {
    return !((Cursor *)base)->has_row;
}

int cursor_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column) {
    Cursor *cursor = (Cursor *)base;
    Task task = index_task(cursor->index);
    if (cursor->has_row)
        table_of(cursor)->kind->column(&task, cursor, result, column);
    return finish(&task, cursor);
}

int cursor_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
    const Cursor *cursor = (Cursor *)base;
    const TableKind *kind = table_of(cursor)->kind;
    *rowid = kind->rowid && cursor->has_row ? kind->rowid(cursor) : 0;
    return SQLITE_OK;
}
