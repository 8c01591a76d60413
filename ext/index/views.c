#include "index/views.h"

#include "base/sql.h"
#include "index/savepoint.h"
#include "live/baseline.h"

static const struct {
    const char *suffix, *sql;
} VIEWS[] = {
#include "views.inc"
};

enum { VIEW_COUNT = LENGTH_OF(VIEWS) };

typedef struct {
    const Store *store;
    size_t number;
    bool is_temporary;
} View;

static const char *schema_of(View view) {
    return view.is_temporary ? "temp" : view.store->schema;
}

static bool is_in_temp(const Store *store) {
    return sqlite3_stricmp(store->schema, "temp") == 0;
}

static bool is_name_byte(char byte) {
    return byte == '_' || (byte >= 'a' && byte <= 'z');
}

// The definition from the view's name on, with each name that starts with "idx" made the index's.
static void define(Task *task, Buffer *out, View view, const char *main_name) {
    const char *sql = strstr(VIEWS[view.number].sql, "idx");
    out->size = 0;
    for (const char *at = sql; at[1];) { // the last byte is a newline
        size_t size = 0;
        while (is_name_byte(at[size]))
            size++;
        if (strncmp(at, "idx", 3) != 0) {
            size = MAX(size, 1);
            buffer_append(task, out, (Bytes){(const uint8_t *)at, size});
        } else {
            // A stored view may not name a schema; a temporary one must.
            if (view.is_temporary && at > sql)
                sql_append(task, out, "\"%w\".", view.store->schema);
            sql_append(task, out, "\"%w%.*s\"", size == 3 ? main_name : view.store->name,
                       (int)size - 3, at + 3);
        }
        at += size;
    }
}

typedef enum { NAME_IS_FREE, VIEW_IS_OURS, NAME_IS_TAKEN } Standing;

static Standing standing_of(Task *task, View view, const char *main_name) {
    char *found = sql_string(task, view.store->db,
                             "SELECT coalesce(sql, '') FROM \"%w\".sqlite_master "
                             "WHERE type <> 'trigger' AND name = '%q_%s' COLLATE NOCASE",
                             schema_of(view), view.store->name, VIEWS[view.number].suffix);
    Standing standing = found ? NAME_IS_TAKEN : NAME_IS_FREE;
    const char *from_name = found ? strchr(found, '"') : NULL;
    const char *const main_names[] = {view.store->name, main_name};
    Buffer expected = {0};
    for (size_t i = 0; from_name && i < LENGTH_OF(main_names); i++) {
        define(task, &expected, view, main_names[i]);
        if (sqlite3_stricmp(from_name, buffer_string(&expected)) == 0)
            standing = VIEW_IS_OURS;
    }
    buffer_free(&expected);
    free(found);
    return standing;
}

// A temporary view must not hide a name that would be found before the index's own.
static bool is_in_earlier_schema(Task *task, View view) {
    Store earlier = {view.store->db, .name = view.store->name};
    for (int i = 0; (earlier.schema = sqlite3_db_name(earlier.db, i)) &&
                    sqlite3_stricmp(earlier.schema, view.store->schema) != 0;
         i++)
        if (!is_in_temp(&earlier) &&
            standing_of(task, (View){&earlier, view.number, false}, earlier.name) != NAME_IS_FREE)
            return true;
    return false;
}

static void create(Task *task, View view) {
    const char *name = view.store->name;
    // A temporary view would hide whatever has its name beside the index.
    Standing stored = standing_of(task, (View){view.store, view.number, false}, name);
    Standing standing = view.is_temporary ? standing_of(task, view, name) : stored;
    if (standing == NAME_IS_TAKEN || stored == NAME_IS_TAKEN ||
        (view.is_temporary && standing == NAME_IS_FREE && is_in_earlier_schema(task, view)))
        task_fail(
            task, SQLITE_ERROR,
            "the name '%s_%s' is taken by something that invindex_views did not make for this "
            "index; drop or rename that first",
            name, VIEWS[view.number].suffix);
    Buffer sql = {0};
    if (standing == NAME_IS_FREE) {
        define(task, &sql, view, name);
        sql_run(task, view.store->db, "CREATE VIEW \"%w\".%s", schema_of(view),
                buffer_string(&sql));
    }
    buffer_free(&sql);
}

static View view_at(const Store *store, size_t bit) {
    return (View){store, bit % VIEW_COUNT, bit >= VIEW_COUNT};
}

bool views_restore(Task *task, const Store *store, ViewSet views) {
    for (size_t bit = 0; views >> bit && task_ok(task); bit++)
        if (views >> bit & 1)
            create(task, view_at(store, bit));
    return task_ok(task);
}

bool views_create(Task *task, Index *index, bool is_temporary) {
    const Store *store = &index->store;
    ViewSet all = (1U << VIEW_COUNT) - 1;
    Savepoint savepoint;
    savepoint_open(task, &savepoint, store->db);
    int64_t before = schema_version(task, store, NULL);
    views_restore(task, store, is_temporary && !is_in_temp(store) ? all << VIEW_COUNT : all);
    baselines_carry(task, store, before, schema_version(task, store, NULL));
    return savepoint_close(task, &savepoint);
}

ViewSet views_drop(Task *task, const Store *store, const char *main_name) {
    ViewSet dropped = 0;
    for (size_t bit = 0; bit < (is_in_temp(store) ? 1 : 2) * (size_t)VIEW_COUNT; bit++) {
        View view = view_at(store, bit);
        if (standing_of(task, view, main_name) == VIEW_IS_OURS &&
            sql_run(task, store->db, "DROP VIEW \"%w\".\"%w_%s\"", schema_of(view), store->name,
                    VIEWS[view.number].suffix))
            dropped |= 1U << bit;
    }
    return dropped;
}
