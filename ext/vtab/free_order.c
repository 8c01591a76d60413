#include "vtab/free_order.h"

#include "base/sql_text.h"
#include "vtab/running_sql.h"

enum { MOST_DEPTH = 32 };

// What has been seen at one depth of parentheses.
typedef struct {
    bool has_search, has_order, has_limit;
    bool is_list;     // of an IN
    bool is_subquery; // SQLite may drop such an ORDER BY, unless it has a LIMIT
    bool is_grouped;  // by GROUP BY, or by a count(...) as its first result
    bool is_distinct;
} Select;

// Of each group or set of duplicates SQLite keeps the first row, whose score is then the best.
static bool shows_order(const Select *select, bool reads_score) {
    if (!select->has_search)
        return false;
    if (reads_score && (select->is_grouped || select->is_distinct))
        return true;
    bool is_sorted = select->has_order && (select->has_limit || !select->is_subquery);
    return !is_sorted && !select->is_grouped && !(select->is_list && !select->has_limit);
}

static bool is_one_of(Bytes token, const char *const *words) {
    while (*words && !sql_token_is(token, *words))
        words++;
    return *words;
}

static bool ends_with(Bytes token, const char *suffix) {
    Bytes name = sql_token_unquoted(token);
    size_t size = strlen(suffix);
    return name.size >= size && sql_token_is(bytes_from(name, name.size - size), suffix);
}

// Window functions, and aggregates such as group_concat and json_group_array.
static bool takes_rows_in_order(Bytes token) {
    return sql_token_is(token, "OVER") || ends_with(token, "group_concat") ||
           ends_with(token, "string_agg") || ends_with(token, "group_array") ||
           ends_with(token, "group_object");
}

static void see_token(Select *select, Bytes previous, Bytes token, Bytes next) {
    select->has_search |= ends_with(token, "_search") && !sql_token_is(next, ".");
    select->has_order |= sql_token_is(token, "ORDER");
    select->has_limit |= sql_token_is(token, "LIMIT");
    select->is_subquery |= sql_token_is(token, "CREATE");
    select->is_grouped |= sql_token_is(token, "GROUP");
    if (sql_token_is(previous, "SELECT")) {
        select->is_grouped |= sql_token_is(token, "count") && sql_token_is(next, "(");
        select->is_distinct |= sql_token_is(token, "DISTINCT");
    }
}

static Bytes token_after(SqlScan scan) {
    return sql_scan_next(&scan) ? scan.token : bytes_of("");
}

static bool may_show_order(const char *sql, bool reads_score) {
    if (!sql_may_mention(sql, "_search"))
        return false;
    Select selects[MOST_DEPTH] = {0}, *select = selects;
    Bytes previous = bytes_of("");
    for (SqlScan scan = {.rest = sql}; sql_scan_next(&scan); previous = scan.token) {
        if (scan.depth < 0 || scan.depth >= MOST_DEPTH || takes_rows_in_order(scan.token))
            return true;
        if (sql_token_is(scan.token, "(")) {
            select = &selects[scan.depth];
            *select = (Select){.is_list = sql_token_is(previous, "IN"), .is_subquery = true};
        } else if (is_one_of(scan.token,
                             (const char *[]){")", ";", "UNION", "EXCEPT", "INTERSECT", NULL})) {
            // A compound's LIMIT is yet to come.
            select->has_limit |= !sql_token_is(scan.token, ")") && select->is_list;
            if (shows_order(select, reads_score))
                return true;
            *select = (Select){.is_subquery = select->is_subquery};
            select = &selects[scan.depth];
        } else {
            see_token(select, previous, scan.token, token_after(scan));
        }
    }
    return shows_order(select, reads_score);
}

static bool may_show_order_of_files(const char *sql) {
    return may_show_order(sql, false);
}

static bool may_show_order_of_scores(const char *sql) {
    return may_show_order(sql, true);
}

bool order_is_free(Task *task, const Index *index, Arguments arguments, bool reads_score) {
    char *unknown = strchr(arguments.letters, ORDER_IS_UNKNOWN);
    if (unknown) {
        SqlTest *test = reads_score ? may_show_order_of_scores : may_show_order_of_files;
        bool may_show = running_sql_may_pass(task, index, test);
        if (task_ok(task))
            *unknown = may_show ? ORDER_MAY_SHOW : ORDER_IS_FREE;
    }
    return strchr(arguments.letters, ORDER_IS_FREE);
}
