#include "vtab/planner.h"

// The first constraint that fits and that compares as BINARY, or -1.
static int find(const Plan *plan, int column, int operation, bool is_list) {
    sqlite3_index_info *info = plan->info;
    bool is_limit =
        operation == SQLITE_INDEX_CONSTRAINT_LIMIT || operation == SQLITE_INDEX_CONSTRAINT_OFFSET;
    for (int i = 0; i < info->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];
        if (!constraint->usable || constraint->op != operation ||
            info->aConstraintUsage[i].argvIndex)
            continue;
        if (is_limit || (constraint->iColumn == column && sqlite3_vtab_in(info, i, -1) == is_list &&
                         sqlite3_stricmp(sqlite3_vtab_collation(info, i), "BINARY") == 0))
            return i;
    }
    return -1;
}

static bool take(Plan *plan, int constraint, char letter) {
    if (constraint < 0)
        return false;
    plan->letters[plan->count++] = letter;
    plan->info->aConstraintUsage[constraint].argvIndex = plan->count;
    return true;
}

bool plan_use(Plan *plan, int column, int operation, char letter) {
    return take(plan, find(plan, column, operation, false), letter);
}

// Takes an IN list whole, which keeps the rows in order.
static bool use_list(Plan *plan, int column, char letter) {
    int constraint = find(plan, column, SQLITE_INDEX_CONSTRAINT_EQ, true);
    return take(plan, constraint, letter) && sqlite3_vtab_in(plan->info, constraint, true);
}

bool plan_use_file(Plan *plan, int column) {
    return plan_use(plan, column, SQLITE_INDEX_CONSTRAINT_EQ, FILE_IS) ||
           use_list(plan, column, FILE_IN);
}

bool plan_use_parameter(Plan *plan, int column, char letter) {
    sqlite3_index_info *info = plan->info;
    bool is_given = false;
    for (int i = 0; i < info->nConstraint; i++) {
        if (info->aConstraint[i].iColumn != column ||
            info->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_EQ)
            continue;
        is_given = true;
        if (info->aConstraint[i].usable) {
            info->aConstraintUsage[i].omit = true;
            return take(plan, i, letter);
        }
    }
    return !is_given;
}

bool plan_order_follows(const Plan *plan, const int *columns, int count) {
    const sqlite3_index_info *info = plan->info;
    // The columns are unique together, so any further terms change nothing.
    for (int i = 0; i < MIN(count, info->nOrderBy); i++)
        if (info->aOrderBy[i].iColumn != columns[i] || info->aOrderBy[i].desc)
            return false;
    return info->nOrderBy > 0 && count > 0 && plan->table->is_utf8;
}

int plan_finish(Plan *plan, double rows, double cost) {
    sqlite3_index_info *info = plan->info;
    info->estimatedRows = (sqlite3_int64)MAX(rows, 1);
    info->estimatedCost = cost;
    info->idxStr = plan->count ? sqlite3_mprintf("%.*s", plan->count, plan->letters) : NULL;
    info->needToFreeIdxStr = true;
    return plan->count && !info->idxStr ? SQLITE_NOMEM : SQLITE_OK;
}

static bool use_bound(Plan *plan, int column, bool is_lower, char letter) {
    return plan_use(plan, column,
                    is_lower ? SQLITE_INDEX_CONSTRAINT_GT : SQLITE_INDEX_CONSTRAINT_LT, letter) ||
           plan_use(plan, column,
                    is_lower ? SQLITE_INDEX_CONSTRAINT_GE : SQLITE_INDEX_CONSTRAINT_LE, letter);
}

// In `words LEFT JOIN t ON word GLOB 'a*'`, SQLite 3.40 offers the pattern as if it stood in WHERE;
// 3.53 does not. From a literal it also derives a bound, last of all, and places that rightly. A
// plan that takes the bound is therefore made only where the pattern may be used.
static bool use_derived_bound(Plan *plan, int pattern) {
    sqlite3_index_info *info = plan->info;
    sqlite3_value *literal = NULL;
    if (sqlite3_libversion_number() >= 3053000 ||
        sqlite3_vtab_rhs_value(info, pattern, &literal) != SQLITE_OK)
        return true;
    const unsigned char *text = sqlite3_value_text(literal);
    if (text && text[0] < 'A') // it derives none from what could be a number
        return true;
    for (int i = info->nConstraint - 1; i >= 0; i--)
        if (info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_GE &&
            info->aConstraint[i].iColumn == info->aConstraint[pattern].iColumn)
            return info->aConstraint[i].usable && take(plan, i, DERIVED_BOUND);
    return false;
}

static bool use_pattern(Plan *plan, int column, int operation, char letter) {
    int pattern = find(plan, column, operation, false);
    return pattern >= 0 && use_derived_bound(plan, pattern) && take(plan, pattern, letter);
}

// Returns the share of rows that should be left.
static double narrow_words(Plan *plan, int column) {
    if (plan_use(plan, column, SQLITE_INDEX_CONSTRAINT_EQ, WORD_IS))
        return 1e-5;
    if (use_list(plan, column, WORD_IN))
        return 1e-4;
    double share = 1;
    if (use_pattern(plan, column, SQLITE_INDEX_CONSTRAINT_GLOB, WORD_GLOB) ||
        use_pattern(plan, column, SQLITE_INDEX_CONSTRAINT_LIKE, WORD_LIKE))
        share = 1e-2;
    if (plan->table->is_utf8 && use_bound(plan, column, true, WORD_ABOVE))
        share /= 4;
    if (plan->table->is_utf8 && use_bound(plan, column, false, WORD_BELOW))
        share /= 4;
    return share;
}

static double narrow_positions(Plan *plan, int column) {
    if (plan_use(plan, column, SQLITE_INDEX_CONSTRAINT_EQ, POSITION_IS))
        return 1e-4;
    double share = use_bound(plan, column, true, POSITION_ABOVE) ? 0.03 : 1;
    return use_bound(plan, column, false, POSITION_BELOW) ? share * 0.03 : share;
}

int plan_ordered_table(const Table *table, sqlite3_index_info *info, OrderedColumns columns) {
    Plan plan = {.table = table, .info = info};
    double rows = columns.rows;
    int order[3], count = 0;
    if (columns.word != NO_COLUMN) {
        rows *= narrow_words(&plan, columns.word);
        order[count++] = columns.word;
    }
    if (columns.file != NO_COLUMN) {
        bool has_files = plan_use_file(&plan, columns.file);
        rows *= !has_files ? 1 : strchr(plan.letters, FILE_IS) ? 5e-6 : 1e-4;
        order[count++] = columns.file;
        if (columns.position != NO_COLUMN) {
            rows *= has_files ? narrow_positions(&plan, columns.position) : 1;
            order[count++] = columns.position;
        }
    }
    info->orderByConsumed = plan_order_follows(&plan, order, count);
    if (!info->orderByConsumed && plan.letters[0] == WORD_IS &&
        plan_order_follows(&plan, order + 1, count - 1)) {
        info->orderByConsumed = true;
        info->idxNum = PLAN_SKIPS_WORD_ORDER;
    }
    return plan_finish(&plan, rows, 10 + rows);
}

sqlite3_value *argument_for(Arguments arguments, char letter) {
    const char *found = strchr(arguments.letters, letter);
    return found ? arguments.values[found - arguments.letters] : NULL;
}
