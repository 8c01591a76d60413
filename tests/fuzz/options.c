// The input is a byte that chooses a source, and then the rest of the module's arguments. They are
// refused with a message and leave nothing behind, or else make an index that works.
#include "sample.h"

static const char *const SOURCES[] = {
    "",
    "source=notes, text='title,body', ",
    "source=notes, ",
    "text=body, ",
    "dir='%q', ",
    "DIR = '%q/sub/', ",
    "dir='%q/a.txt', ",
    "dir='%q/missing', ",
};

static const char OTHER_TABLES[] =
    "CREATE TABLE plain(body, \"a,b\", \"it's\"); INSERT INTO plain VALUES ('cat', 1, x'ff');"
    "CREATE TABLE pairs(a, b COLLATE NOCASE, body, PRIMARY KEY (b DESC, a)) WITHOUT ROWID;"
    "INSERT INTO pairs VALUES (1, 'x', 'cat'), (1, 'Y', 'dog'), (2.5, 'x', NULL);"
    "CREATE VIEW recent AS SELECT * FROM notes LIMIT 3;"
    "CREATE TEMP TABLE scratch(id INTEGER PRIMARY KEY, body); INSERT INTO scratch VALUES (1, 'a');"
    "DELETE FROM notes WHERE rowid > 4;"
    "CREATE TEMP TABLE before AS SELECT name, sql FROM main.sqlite_schema;";

static int create_index(sqlite3 *db, Bytes input) {
    char *source =
        sqlite3_mprintf(SOURCES[take_byte(&input) % LENGTH_OF(SOURCES)], sample_directory());
    char *sql = sqlite3_mprintf("CREATE VIRTUAL TABLE idx USING invindex(%s%.*s)", source,
                                BYTES_FORMAT(input));
    // Only the first statement, whatever the input puts after it.
    sqlite3_stmt *create = NULL;
    int code = sqlite3_prepare_v2(db, sql, -1, &create, NULL);
    if (code == SQLITE_OK) {
        sqlite3_step(create);
        code = sqlite3_finalize(create);
    }
    sqlite3_free(source);
    sqlite3_free(sql);
    return code;
}

static void use_index(sqlite3 *db) {
    require_true(db, "SELECT invindex_check('idx') = 'ok'", NO_VALUE);
    require_true(db, "SELECT json_valid(options) AND is_utf8(options) FROM idx_info", NO_VALUE);
    require_true(db, "SELECT tokens = (SELECT total(tf) FROM idx) FROM idx_info", NO_VALUE);
    require_true(db, "SELECT count(*) = total(score >= 0 AND score < 1e999) FROM idx_search('cat')",
                 NO_VALUE);
    run(db, "SELECT * FROM idx_tokens('The cat''s C++'); DROP TABLE idx", NO_VALUE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes input = {data, size};
    // The input must not name a directory of its own, and walk this machine.
    if (contains_ignoring_case(input, "dir"))
        return 0;
    sqlite3 *db = open_database();
    sample_tables(db);
    run(db, OTHER_TABLES, NO_VALUE);
    int code = create_index(db, input);
    if (code == SQLITE_OK)
        use_index(db);
    else if (code != SQLITE_ERROR ||
             sqlite3_strglob("vtable constructor failed*", sqlite3_errmsg(db)) == 0 ||
             strcmp(sqlite3_errmsg(db), sqlite3_errstr(code)) == 0)
        give_up("a refusal that does not say why", sqlite3_errmsg(db));
    require_same_rows(db, "SELECT name, sql FROM main.sqlite_schema", "SELECT * FROM before",
                      NO_VALUE);
    close_database(db);
    return 0;
}
