#include "session.h"

#include "invindex.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SCRIPTS = 16, BUSY_MILLISECONDS = 60 * 1000 };

int session_open(const char *path, sqlite3 **db) {
    int code = sqlite3_open(path, db);
    if (code != SQLITE_OK)
        return code;
    sqlite3_extended_result_codes(*db, 1);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    return sqlite3_invindex_init(*db, NULL, NULL);
}

static int print_row(void *out, int count, char **values, char **names) {
    (void)names;
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
    return 0;
}

int session_run(sqlite3 *db, const char *sql, FILE *out) {
    int code = sqlite3_exec(db, sql, print_row, out, NULL);
    if (code != SQLITE_OK)
        fputs(sqlite3_errmsg(db), out);
    // If memory runs out for a row's text, sqlite3_exec can return the code of the last step.
    return code == SQLITE_ROW ? sqlite3_extended_errcode(db) : code;
}

typedef struct {
    const char *path, *sql;
    pthread_t thread;
    int code;
    char *output;
    size_t output_size;
} Script;

static void *run_script(void *context) {
    Script *script = context;
    FILE *out = open_memstream(&script->output, &script->output_size);
    sqlite3 *db;
    script->code = session_open(script->path, &db);
    if (script->code == SQLITE_OK) {
        sqlite3_busy_timeout(db, BUSY_MILLISECONDS);
        script->code = session_run(db, script->sql, out);
    }
    sqlite3_close(db);
    fclose(out);
    return NULL;
}

int session_run_together(const char *path, char *scripts, FILE *out) {
    Script all[MOST_SCRIPTS];
    size_t count = 0;
    for (; scripts; count++) {
        if (count == MOST_SCRIPTS)
            abort();
        all[count] = (Script){path, .sql = strsep(&scripts, "\t")};
        if (pthread_create(&all[count].thread, NULL, run_script, &all[count]) != 0)
            abort();
    }
    int code = SQLITE_OK;
    for (size_t i = 0; i < count; i++) {
        pthread_join(all[i].thread, NULL);
        fprintf(out, "%s\t", all[i].output);
        free(all[i].output);
        code = code == SQLITE_OK ? all[i].code : code;
    }
    return code;
}
