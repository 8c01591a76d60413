#include "source/file.h"

static bool check(Task *task, const FileStream *file, OsError error) {
    return os_ok(error) || task_fail_os(task, "cannot read", file->stream.name, error);
}

static size_t file_stream_read(Task *task, Stream *stream, uint8_t *to, size_t size) {
    FileStream *file = (FileStream *)stream;
    size_t got = 0;
    if (!file->has_ended)
        check(task, file, file_read(file->handle, to, size, &got));
    file->offset += got;
    // A short read that ends where the listing said saves asking again.
    file->has_ended |= got < size && file->offset == file->listed_size;
    return got;
}

static void file_stream_rewind(Task *task, Stream *stream) {
    FileStream *file = (FileStream *)stream;
    file->offset = 0;
    file->has_ended = false;
    check(task, file, file_rewind(file->handle));
}

static void file_stream_close(Stream *stream) {
    handle_close(&((FileStream *)stream)->handle);
}

bool file_stream_open(Task *task, FileStream *file, Root root, Bytes name, uint64_t listed_size) {
    *file = (FileStream){{file_stream_read, file_stream_rewind, file_stream_close, .name = name},
                         .listed_size = listed_size};
    OsError error = open_file(root.directory, name, root.links, &file->handle);
    return error.kind != OS_MISSING && check(task, file, error);
}
