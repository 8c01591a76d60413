// The input is a byte that chooses an index, and then a query. Only the stated limits make it fail,
// and every way of answering it agrees: pruned or not, in one fresh segment or after many changes.
#include "sample.h"

static const char *const OPTIONS[] = {
    "accents=keep",
    "stemmer=english, stopwords=stop, accents=fold, weights='5,0.5'",
    "tokenchars='-''*:', stopwords=stop",
    "tokenizer=letters",
    "tokenizer=whitespace",
    "tokenizer='fts5 trigram'",
    "tokenizer='fts5 porter'",
    "detail=counts",
};

static void create_index(sqlite3 *db, const char *name, const char *options) {
    char *sql = sqlite3_mprintf(
        "CREATE VIRTUAL TABLE %s USING invindex(source=notes, text='title,body', threads=1, %s)",
        name, options);
    run(db, sql, NO_VALUE);
    sqlite3_free(sql);
}

static sqlite3 *database_for(size_t choice) {
    static sqlite3 *databases[LENGTH_OF(OPTIONS)];
    if (!databases[choice]) {
        sqlite3 *db = databases[choice] = open_database();
        sample_tables(db);
        create_index(db, "idx", OPTIONS[choice]);
        sample_history(db);
        create_index(db, "fresh", OPTIONS[choice]);
    }
    return databases[choice];
}

static bool is_past_a_limit(Bytes query) {
    size_t brackets = 0;
    for (size_t i = 0; i < query.size; i++)
        brackets += query.data[i] == '(';
    return brackets > 100 || query.size > (size_t)64 * 1024;
}

static void check_ranking(sqlite3 *db, Bytes query) {
    require_same_rows(db, "SELECT file, score FROM idx_search(:text)",
                      "SELECT file, score FROM fresh_search(:text) WHERE score >= 0 "
                      "AND score < 1e999 ORDER BY +score DESC, +file",
                      query);
    require_same_rows(db, "SELECT file, score FROM idx_search(:text) LIMIT 2",
                      "SELECT * FROM (SELECT file, score FROM fresh_search(:text) LIMIT 100) "
                      "ORDER BY +score DESC, +file LIMIT 2",
                      query);
    require_same_rows(db, "SELECT count(*) FROM idx_search(:text)",
                      "SELECT count(DISTINCT file) FROM idx_search(:text) WHERE score >= 0", query);
}

// The index and the text are searched by separate code: a file that scores must show a hit.
static void check_passages(sqlite3 *db, Bytes query) {
    require_true(db,
                 "WITH shown AS MATERIALIZED (SELECT * FROM idx_concordance(:text, 1)) "
                 "SELECT count(*) = total(file IN (SELECT file FROM shown)) "
                 "FROM idx_search(:text) WHERE score > 0",
                 query);
    require_true(db,
                 "SELECT count(*) = total(instr(invindex_snippet('idx', file, :text, 4), '[') > 0) "
                 "FROM (SELECT * FROM idx_search(:text) LIMIT 2) WHERE score > 0",
                 query);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes query = {data, size};
    size_t choice = take_byte(&query) % LENGTH_OF(OPTIONS);
    sqlite3 *db = database_for(choice);
    bool has_positions = strcmp(OPTIONS[choice], "detail=counts") != 0;
    int code = attempt(db, "SELECT file FROM idx_search(:text) LIMIT 1", query);
    if ((code == SQLITE_TOOBIG && is_past_a_limit(query)) ||
        (code == SQLITE_ERROR && !has_positions && strstr(sqlite3_errmsg(db), "detail=counts")))
        return 0;
    check_ranking(db, query);
    if (!has_positions)
        return 0;
    check_passages(db, query);
    require_true(db,
                 "SELECT unmarked(invindex_highlight('idx', body, :text, 'html')) = body "
                 "FROM notes WHERE id = 15",
                 query);
    return 0;
}
