// Reads one file whole, decompressed if its name ends in ".gz".
#include "base/key.h"
#include "source/loader.h"
#include "source/path.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BINARY_TEST_BYTES = 8000,
    FIRST_READ = 64 << 10,
    LONGEST_READ = 4 << 20, // between polls
    // Past this, compressed data is measured before it is kept, so that a bomb costs no memory.
    UNMEASURED_GZIP_BYTES = 32 << 20,
};

typedef struct {
    Bytes name;
    int descriptor;
    gzFile gzip;
} OpenFile;

static void fail_to_read(Task *task, Bytes name, int error_number) {
    char *copy = copy_string(task, (const char *)name.data, name.size);
    if (copy)
        task_fail_errno(task, "cannot read", copy, error_number);
    free(copy);
}

// 0 at the end, or on failure.
static size_t read_some(Task *task, const OpenFile *file, uint8_t *to, size_t size) {
    if (!file->gzip) {
        ssize_t got = TEMP_FAILURE_RETRY(read(file->descriptor, to, size));
        if (got < 0)
            fail_to_read(task, file->name, errno);
        return got < 0 ? 0 : (size_t)got;
    }
    int got = gzread(file->gzip, to, (unsigned)size), code = Z_OK, error_number = errno;
    gzerror(file->gzip, &code); // the only sign of a file that is cut short
    if (code == Z_ERRNO || code == Z_MEM_ERROR)
        fail_to_read(task, file->name, code == Z_ERRNO ? error_number : ENOMEM);
    else if (code != Z_OK)
        task_fail(task, SQLITE_ERROR, "cannot decompress '%.*s': it is %s",
                  BYTES_FORMAT(file->name), code == Z_BUF_ERROR ? "truncated" : "damaged");
    return task_ok(task) ? (size_t)got : 0;
}

static bool check_size(Task *task, const OpenFile *file, uint64_t size) {
    if (size > MAX_DOCUMENT_BYTES)
        task_fail(task, SQLITE_TOOBIG,
                  "'%.*s' holds more than 2 GiB of text; split it, or leave it out with exclude",
                  BYTES_FORMAT(file->name));
    return task_ok(task);
}

// Reads until `raw` holds `limit` bytes. Returns whether the file ended first.
static bool read_up_to(Task *task, const OpenFile *file, Buffer *raw, size_t limit,
                       uint64_t listed_size) {
    while (raw->size < limit && buffer_room(task, raw, limit - raw->size)) {
        size_t wanted = MIN(limit - raw->size, LONGEST_READ);
        size_t got = read_some(task, file, raw->data + raw->size, wanted);
        raw->size += got;
        // A short read that ends where the listing said saves asking again.
        if (got == 0 || (got < wanted && !file->gzip && raw->size == listed_size))
            return true;
        task_poll(task);
    }
    return !task_ok(task);
}

// The size of all the decompressed data. Starts the file again.
static uint64_t measure_gzip(Task *task, const OpenFile *file, Buffer *raw) {
    uint64_t size = raw->size;
    for (size_t got = 1; got > 0 && check_size(task, file, size) && task_poll(task); size += got)
        got = read_some(task, file, raw->data, FIRST_READ);
    raw->size = 0;
    if (gzrewind(file->gzip) != 0)
        fail_to_read(task, file->name, errno);
    return size;
}

static bool is_binary(const Loader *loader) {
    const Encoding *encoding = &loader->rules->encoding;
    Bytes start = buffer_bytes(&loader->raw);
    return encoding->unit == 1 && start.size > 0 && !encoding_has_foreign_bom(encoding, start) &&
           memchr(start.data, 0, MIN(start.size, BINARY_TEST_BYTES));
}

static FileOutcome read_open_file(Task *task, Loader *loader, const OpenFile *file,
                                  uint64_t listed_size) {
    Buffer *raw = &loader->raw;
    bool has_ended = read_up_to(task, file, raw, FIRST_READ, listed_size);
    if (is_binary(loader))
        return FILE_IS_BINARY;
    for (uint64_t expected = listed_size; !has_ended;) {
        if (file->gzip && raw->size >= UNMEASURED_GZIP_BYTES && raw->size > expected)
            expected = measure_gzip(task, file, raw);
        if (!check_size(task, file, MAX(raw->size, expected)))
            break;
        size_t limit = MIN(raw->size > expected ? 2 * raw->size : expected, MAX_DOCUMENT_BYTES) + 1;
        loader_announce(loader, limit);
        has_ended = read_up_to(task, file, raw, limit, listed_size);
    }
    return FILE_READ;
}

FileOutcome file_read(Task *task, Loader *loader, const Entry *entry) {
    OpenFile file = {.name = key_payload(entry->key)};
    Root root = loader->source->root;
    loader->raw.size = 0;
    // An empty file may be a new database, which this process has locked.
    if (entry->size == 0)
        return FILE_READ;
    // O_NONBLOCK, in case a FIFO has taken the file's place since it was listed.
    int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | (root.follows_links ? 0 : O_NOFOLLOW);
    file.descriptor = path_open(root.descriptor, file.name, flags, false);
    if (file.descriptor < 0) {
        if (errno != ENOENT && errno != ENOTDIR)
            fail_to_read(task, file.name, errno);
        return FILE_IS_GONE;
    }
    if (bytes_end_with(file.name, bytes_of(".gz"))) {
        file.gzip = gzdopen(file.descriptor, "rb");
        if (!file.gzip)
            task_out_of_memory(task);
    }
    FileOutcome outcome =
        task_ok(task) ? read_open_file(task, loader, &file, entry->size) : FILE_IS_GONE;
    if (file.gzip)
        gzclose(file.gzip);
    else
        close(file.descriptor);
    return outcome;
}
