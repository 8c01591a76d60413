// idx(word, file, tf, file_total, df)
#include "base/key.h"
#include "base/sql.h"
#include "vtab/selected_rows.h"

enum { WORD, FILE_KEY, TF, FILE_TOTAL, DF };

typedef struct {
    Cursor cursor;
    SelectedRows rows;
} RowsCursor;

static int plan(const Table *table, sqlite3_index_info *info) {
    return plan_ordered_table(table, info, (OrderedColumns){WORD, FILE_KEY, NO_COLUMN, 1e7});
}

static bool next(Task *task, Cursor *cursor) {
    return selected_rows_next(task, &((RowsCursor *)cursor)->rows);
}

static bool start(Task *task, Cursor *cursor, Arguments arguments) {
    return selected_rows_start(task, cursor, arguments, &((RowsCursor *)cursor)->rows) &&
           next(task, cursor);
}

static void column(Task *task, Cursor *cursor, sqlite3_context *result, int column) {
    RowScan *scan = &((RowsCursor *)cursor)->rows.scan;
    if (column == WORD)
        result_text(result, word_scan_word(&scan->words));
    else if (column == FILE_KEY)
        key_result(result, row_key(task, scan));
    else if (column == TF)
        sqlite3_result_int64(result, postings_tf(row_postings(scan)));
    else if (column == FILE_TOTAL)
        sqlite3_result_int64(result, document_total(task, row_lane(scan)->file->member->segment,
                                                    row_postings(scan)->document));
    else
        sqlite3_result_int64(result, (int64_t)row_df(task, scan));
}

static void release(Cursor *cursor) {
    selected_rows_free(&((RowsCursor *)cursor)->rows);
}

const TableKind ROWS_TABLE = {
    .declaration = "CREATE TABLE x(word TEXT, file %s, tf INTEGER, file_total INTEGER, df INTEGER, "
                   "PRIMARY KEY (word, file)) WITHOUT ROWID",
    .keeps_a_spare = true,
    .cursor_size = sizeof(RowsCursor),
    .plan = plan,
    .start = start,
    .next = next,
    .column = column,
    .release = release,
};
