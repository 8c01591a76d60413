// The input is a byte, which chooses a file's name and how its bytes are made, and then either the
// bytes themselves or a tar's members, whose checksums no fuzzer would guess. Those are lines: a
// type, a name, a space, and the text or a link's target. Any file can be indexed, a refresh from
// the input before equals a build, and every document can be read again.
#include "fuzzer.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

enum {
    RECORD = 512,
    NAME_BYTES = 100,
    SIZE_AT = 124,
    SUM_AT = 148,
    TYPE_AT = 156,
    TARGET_AT = 157
};

static const char *const NAMES[] = {"a.tar", "a.tgz", "a.zip", "a.txz", "a.xz"};
enum { PLAIN_LINES, PACKED_LINES };

static char directory[] = "/tmp/invindex-fuzz-XXXXXX", path[64];

static Bytes take_until(Bytes *input, uint8_t end) {
    const uint8_t *found = memchr(input->data, end, input->size);
    Bytes taken = bytes_slice(*input, 0, found ? (size_t)(found - input->data) : input->size);
    *input = bytes_from(*input, taken.size + (found != NULL));
    return taken;
}

static void write_member(gzFile file, Bytes line) {
    char header[RECORD] = {0}, padding[RECORD] = {0};
    char type = header[TYPE_AT] = (char)take_byte(&line);
    Bytes name = take_until(&line, ' ');
    memcpy(header, name.data, MIN(name.size, NAME_BYTES));
    if (type == '1' || type == '2') {
        memcpy(header + TARGET_AT, line.data, MIN(line.size, NAME_BYTES));
        line.size = 0;
    }
    snprintf(header + SIZE_AT, SUM_AT - SIZE_AT, "%011zo", line.size);
    unsigned sum = 8 * ' ';
    for (size_t i = 0; i < RECORD; i++)
        sum += (uint8_t)header[i];
    snprintf(header + SUM_AT, TYPE_AT - SUM_AT, "%06o", sum);
    gzwrite(file, header, RECORD);
    gzwrite(file, line.data, (unsigned)line.size);
    gzwrite(file, padding, (unsigned)(-line.size % RECORD));
}

static void write_file(size_t kind, Bytes input) {
    unlink(path);
    snprintf(path, sizeof path, "%s/%s", directory, NAMES[kind]);
    gzFile file = gzopen(path, kind == PACKED_LINES ? "w1" : "wT");
    require(file, "the file can be written");
    while (kind <= PACKED_LINES && input.size > 0)
        write_member(file, take_until(&input, '\n'));
    gzwrite(file, input.data, (unsigned)input.size);
    if (kind <= PACKED_LINES)
        gzwrite(file, (char[RECORD]){0}, RECORD);
    gzclose(file);
}

static void clean_up(void) {
    unlink(path);
    rmdir(directory);
}

static sqlite3 *start(void) {
    require(mkdtemp(directory) && atexit(clean_up) == 0, "there is a directory");
    sqlite3 *db = open_database();
    char *sql = sqlite3_mprintf(
        "CREATE VIRTUAL TABLE idx USING invindex(dir=%Q, archives=1, invalid=skip, threads=1);"
        "CREATE VIRTUAL TABLE built USING invindex(dir=%Q, archives=1, invalid=skip, threads=1)",
        directory, directory);
    run(db, sql, NO_VALUE);
    sqlite3_free(sql);
    return db;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static sqlite3 *db;
    if (!db)
        db = start();
    Bytes input = {data, size};
    size_t kind = take_byte(&input) % LENGTH_OF(NAMES);
    write_file(kind, input);
    int code = attempt(db, "SELECT invindex_refresh('idx'), invindex_rebuild('built')", NO_VALUE);
    if (code == SQLITE_TOOBIG) // a header may claim any size
        return 0;
    require(code == SQLITE_OK, "damage follows the option invalid");
    require_true(db, "SELECT invindex_check('idx') = 'ok'", NO_VALUE);
    require_same_rows(db, "SELECT * FROM idx_files", "SELECT * FROM built_files", NO_VALUE);
    require_same_rows(db, "SELECT * FROM idx", "SELECT * FROM built", NO_VALUE);
    require_true(db,
                 "SELECT count(*) = total(NOT instr(file || '/', '/../') AND iif(status = "
                 "'indexed', is_utf8(invindex_text('idx', file)), 1)) FROM idx_files",
                 NO_VALUE);
    return 0;
}
