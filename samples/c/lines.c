// Prints the inverted index of a directory, with invindex linked statically.
//
//   cc lines.c $(pkg-config --cflags --libs invindex) -o lines
#include <invindex.h>

#include <stdio.h>

static int print_line(void *out, int column_count, char **values, char **names) {
    (void)column_count;
    (void)names;
    return fprintf(out, "%s\n", values[0]) < 0;
}

static int print_index(sqlite3 *db, const char *directory) {
    // Options cannot be bound; %Q quotes the name.
    char *setup = sqlite3_mprintf("CREATE VIRTUAL TABLE idx USING invindex(dir=%Q);"
                                  "SELECT invindex_views('idx')",
                                  directory);
    int code = setup ? sqlite3_exec(db, setup, NULL, NULL, NULL) : SQLITE_NOMEM;
    sqlite3_free(setup);
    if (code == SQLITE_OK)
        code = sqlite3_exec(db, "SELECT line FROM idx_lines", print_line, stdout, NULL);
    return code;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: lines DIRECTORY\n", stderr);
        return 2;
    }
    sqlite3 *db;
    int code = sqlite3_open(":memory:", &db);
    if (code == SQLITE_OK)
        code = sqlite3_invindex_init(db, NULL, NULL);
    if (code == SQLITE_OK)
        code = print_index(db, argv[1]);
    if (code != SQLITE_OK)
        fprintf(stderr, "lines: %s\n", sqlite3_errmsg(db));
    sqlite3_close(db);
    return code != SQLITE_OK;
}
