// file_text(path), for the benchmark: FTS5 cannot read files, and should not be slowed by Tcl.
#include <sqlite3ext.h>

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

SQLITE_EXTENSION_INIT1

static void file_text(sqlite3_context *result, int count, sqlite3_value **values) {
    (void)count;
    int file = open((const char *)sqlite3_value_text(values[0]), O_RDONLY);
    struct stat status;
    char *text = file >= 0 && fstat(file, &status) == 0 ? malloc((size_t)status.st_size + 1) : NULL;
    if (text && read(file, text, (size_t)status.st_size) == status.st_size) {
        sqlite3_result_text(result, text, (int)status.st_size, free);
    } else {
        free(text);
        sqlite3_result_error(result, "cannot read the file", -1);
    }
    if (file >= 0)
        close(file);
}

int sqlite3_filetext_init(sqlite3 *db, char **message, const sqlite3_api_routines *api);

int sqlite3_filetext_init(sqlite3 *db, char **message, const sqlite3_api_routines *api) {
    (void)message;
    SQLITE_EXTENSION_INIT2(api)
    return sqlite3_create_function(db, "file_text", 1, SQLITE_UTF8, NULL, file_text, NULL, NULL);
}
