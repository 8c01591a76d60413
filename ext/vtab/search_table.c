// idx_search(query): file, score
//
// SQLite passes no LIMIT into a join. So without one we find the best few, and if more rows are
// pulled, score every match once and go on from there.
#include "base/key.h"
#include "base/sql.h"
#include "query/search.h"
#include "vtab/parameters.h"
#include "vtab/selection.h"

enum { FILE_KEY, SCORE, QUERY, CALL, ROWID };
enum { FIRST_FEW = 16, MOST_WORTH_PRUNING = 10000 };

typedef enum { BEST_FIRST, ALL_AT_ONCE, ONLY_COUNTED, BY_FILE } Strategy;

typedef struct {
    Cursor cursor;
    sqlite3_value *text;
    uint64_t text_hash;
    Query query;
    Search search;
    Strategy strategy;
    size_t reliable, row; // how many results can be trusted, and how many have been passed
    ResultLane *result;
    Selection selection;
} SearchCursor;

static bool is_natural_order(const Table *table, const sqlite3_index_info *info) {
    const struct sqlite3_index_orderby *terms = info->aOrderBy;
    return info->nOrderBy > 0 && terms[0].iColumn == SCORE && terms[0].desc &&
           (info->nOrderBy == 1 ||
            (terms[1].iColumn == FILE_KEY && !terms[1].desc && table->is_utf8));
}

static int plan(const Table *table, sqlite3_index_info *info) {
    Plan plan = {.table = table, .info = info};
    if (plan_has_extra_argument(&plan, CALL))
        return SQLITE_ERROR;
    if (!plan_use_parameter(&plan, QUERY, FIRST_PARAMETER))
        return SQLITE_CONSTRAINT;
    if (plan.count == 0)
        return plan_without_parameter(&plan, QUERY);
    // The cost stays high with a file, so that a join starts from the search where it can.
    if (plan_use(&plan, FILE_KEY, SQLITE_INDEX_CONSTRAINT_EQ, FILE_IS) ||
        plan_use(&plan, ROWID, SQLITE_INDEX_CONSTRAINT_EQ, FILE_IS)) {
        info->idxNum = BY_FILE;
        return plan_finish(&plan, 1, 900);
    }
    info->orderByConsumed = is_natural_order(table, info);
    info->idxNum = !(info->colUsed & (1 << FILE_KEY | 1 << SCORE | 1 << ROWID)) ? ONLY_COUNTED
                   : info->nOrderBy > 0 && !info->orderByConsumed               ? ALL_AT_ONCE
                                                                                : BEST_FIRST;
    if (info->idxNum == BEST_FIRST &&
        plan_use(&plan, NO_COLUMN, SQLITE_INDEX_CONSTRAINT_LIMIT, LIMIT_IS))
        plan_use(&plan, NO_COLUMN, SQLITE_INDEX_CONSTRAINT_OFFSET, OFFSET_IS);
    return plan_finish(&plan, 25, 1000);
}

static size_t rows_wanted(Arguments arguments) {
    sqlite3_value *limit = argument_for(arguments, LIMIT_IS);
    sqlite3_value *offset = argument_for(arguments, OFFSET_IS);
    if (arguments.flags != BEST_FIRST)
        return arguments.flags == ONLY_COUNTED ? UNRANKED : ALL_MATCHES;
    if (!limit)
        return FIRST_FEW;
    double rows = sqlite3_value_double(limit), skipped = offset ? sqlite3_value_double(offset) : 0;
    double all = rows + MAX(skipped, 0);
    return rows < 1 || all > MOST_WORTH_PRUNING ? ALL_MATCHES : (size_t)all;
}

static bool next_chosen_file(Task *task, SearchCursor *self) {
    const StringList *keys = selected_keys(&self->selection);
    if (!keys)
        return (self->result = search_next(task, &self->search)) != NULL;
    for (self->result = NULL; !self->result && self->row < string_count(keys) && task_ok(task);)
        self->result = search_find(task, &self->search, string_at(keys, self->row++));
    return self->result != NULL;
}

static bool next(Task *task, Cursor *cursor) {
    SearchCursor *self = (SearchCursor *)cursor;
    if (self->strategy == ONLY_COUNTED)
        return self->row++ < self->search.result_count;
    if (self->strategy == BY_FILE)
        return next_chosen_file(task, self);
    if (self->row == self->reliable) {
        self->reliable = ALL_MATCHES;
        search_run(task, &self->search, ALL_MATCHES);
        for (size_t skipped = 0; skipped < self->row && task_ok(task); skipped++)
            search_next(task, &self->search);
    }
    self->row++;
    return task_ok(task) && (self->result = search_next(task, &self->search)) != NULL;
}

static bool start(Task *task, Cursor *cursor, Arguments arguments) {
    SearchCursor *self = (SearchCursor *)cursor;
    if (self->strategy != (Strategy)arguments.flags ||
        !parameter_is_unchanged(task, arguments, self->text)) {
        search_close(&self->search);
        self->strategy = (Strategy)arguments.flags;
        self->reliable = rows_wanted(arguments);
        if (!parameter_keep(task, cursor, arguments, "'cat -dog'", &self->text) ||
            !parameter_query(task, cursor, self->text, &self->query) ||
            !search_open(task, &self->search, &self->query, cursor->snapshot,
                         setup_weights(cursor->setup)) ||
            !search_run(task, &self->search, self->reliable))
            return false;
        self->text_hash = parameter_hash(task, self->text);
    }
    search_rewind(&self->search);
    self->row = 0;
    return select_files(task, cursor, arguments, &self->search.files, &self->selection) &&
           next(task, cursor);
}

// Differs for each query and document, so it is the whole primary key, and no key need be read.
static int64_t call_of(const SearchCursor *self) {
    Address address = self->strategy == ONLY_COUNTED ? (Address){0, (uint32_t)self->row}
                                                     : self->result->file->address;
    return (int64_t)(self->text_hash + ((uint64_t)address.member << 32 | address.document));
}

static void column(Task *task, Cursor *cursor, sqlite3_context *result, int column) {
    const SearchCursor *self = (SearchCursor *)cursor;
    if (column == QUERY)
        sqlite3_result_value(result, self->text);
    else if (column == CALL)
        sqlite3_result_int64(result, call_of(self));
    else if (self->strategy == ONLY_COUNTED)
        return;
    else if (column == SCORE)
        sqlite3_result_double(result, result_of(self->result).score);
    else if (column == FILE_KEY || key_type(self->result->file->key) == KEY_INTEGER)
        key_result(result, self->result->file->key);
    else
        task_fail(task, SQLITE_ERROR, "a key that is not an integer has no rowid; use file");
}

static void release(Cursor *cursor) {
    SearchCursor *self = (SearchCursor *)cursor;
    search_close(&self->search);
    query_free(&self->query);
    selection_free(&self->selection);
    sqlite3_value_free(self->text);
}

const TableKind SEARCH_TABLE = {
    .suffix = "search",
    // A true rowid could not be the key, which two branches of an OR may share. With none at all,
    // `id IN (SELECT rowid FROM idx_search(q))` would silently name the outer table's.
    .declaration = "CREATE TABLE x(file %s, score REAL, query HIDDEN, " CALL_COLUMN
                   " HIDDEN PRIMARY KEY, rowid BLOB HIDDEN) WITHOUT ROWID",
    .cursor_size = sizeof(SearchCursor),
    .plan = plan,
    .start = start,
    .next = next,
    .column = column,
    .release = release,
};
