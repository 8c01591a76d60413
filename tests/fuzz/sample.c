#include "sample.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Each body is a different stretch of one text.
static const char TABLES[] =
    "CREATE TABLE stop(word); INSERT INTO stop VALUES ('the'), ('of');"
    "CREATE TABLE notes(id PRIMARY KEY, title, body);"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 24) "
    "INSERT INTO notes SELECT "
    "  CASE i % 8 WHEN 0 THEN 'n' || i WHEN 1 THEN i + 0.5 WHEN 2 THEN CAST(i AS BLOB) ELSE i END,"
    "  CASE i % 3 WHEN 0 THEN 'a cat' WHEN 1 THEN 'Dog of b' END,"
    "  substr('a a a a a b a b a b a c the black cat, running <dog> & cats of Café '"
    "         || '小说 학교에서 half-moon b a cat', 1 + i * 7 % 50, 12 + i * 11 % 60) FROM n;";

static const char HISTORY[] = "UPDATE notes SET body = body || ' cat a b' WHERE id IN (3, 4, 'n8');"
                              "INSERT INTO notes VALUES (40, 'black', 'dog cat'), (41, NULL, '');"
                              "SELECT invindex_refresh('idx');"
                              "DELETE FROM notes WHERE id = 12;"
                              "INSERT INTO notes VALUES (0, 'cats', 'a dog runs');"
                              "SELECT invindex_refresh('idx');"
                              "UPDATE notes SET title = 'moon' WHERE id = 5;";

void sample_tables(sqlite3 *db) {
    run(db, TABLES, NO_VALUE);
}

void sample_history(sqlite3 *db) {
    run(db, HISTORY, NO_VALUE);
}

static char directory[] = "/tmp/invindex-fuzz.XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_directory(void) {
    nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static const char *path_of(const char *name) {
    static char path[sizeof directory + 32];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    return path;
}

static void write_file(const char *name, Bytes bytes) {
    FILE *file = fopen(path_of(name), "wb");
    require(file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0,
            "a sample file can be written");
}

const char *sample_directory(void) {
    static bool exists;
    if (exists)
        return directory;
    exists = true;
    require(mkdtemp(directory) && atexit(remove_directory) == 0 &&
                mkdir(path_of("sub"), 0700) == 0 && symlink("..", path_of("sub/loop")) == 0 &&
                symlink("a.txt", path_of("link")) == 0,
            "the sample directory can be made");
    write_file("a.txt", bytes_of("the black cat, running a a a b a cats"));
    write_file("sub/b.md", bytes_of("\xef\xbb\xbf"
                                    "Café dog\r\ncat 小说 a b"));
    write_file("sub/empty", bytes_of(""));
    write_file(".hidden", bytes_of("cat"));
    write_file("binary", (Bytes){(const uint8_t *)"cat\0dog", 7});
    return directory;
}
