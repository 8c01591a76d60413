#include "source/gzip.h"

#include <errno.h>
#include <zlib.h>

typedef struct {
    Stream stream;
    gzFile file;
} Gzip;

static size_t gzip_read(Task *task, Stream *stream, uint8_t *to, size_t size) {
    gzFile file = ((Gzip *)stream)->file;
    int got = gzread(file, to, (unsigned)size), code = Z_OK, error_number = errno;
    gzerror(file, &code); // the only sign of a file that is cut short
    if (code == Z_ERRNO || code == Z_MEM_ERROR)
        fail_to_read_file(task, stream->name, code == Z_ERRNO ? error_number : ENOMEM);
    else if (code != Z_OK)
        task_fail(task, SQLITE_ERROR, "cannot decompress '%.*s': it is %s",
                  BYTES_FORMAT(stream->name), code == Z_BUF_ERROR ? "truncated" : "damaged");
    return task_ok(task) ? (size_t)got : 0;
}

static void gzip_rewind(Task *task, Stream *stream) {
    if (gzrewind(((Gzip *)stream)->file) != 0)
        fail_to_read_file(task, stream->name, errno);
}

static void gzip_close(Stream *stream) {
    gzclose(((Gzip *)stream)->file);
    free(stream);
}

Stream *gzip_open(Task *task, FileStream *file) {
    Gzip *gzip = allocate(task, 1, sizeof *gzip);
    if (gzip)
        *gzip = (Gzip){{gzip_read, gzip_rewind, gzip_close, file->stream.name, .is_packed = true},
                       gzdopen(file->descriptor, "rb")};
    if (gzip && gzip->file) {
        file->descriptor = -1; // zlib closes it
        return &gzip->stream;
    }
    task_out_of_memory(task);
    free(gzip);
    return NULL;
}
