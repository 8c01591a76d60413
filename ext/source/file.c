#include "source/file.h"

#include "source/path.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void fail_to_read_file(Task *task, Bytes name, int error_number) {
    char *copy = copy_string(task, (const char *)name.data, name.size);
    if (copy)
        task_fail_errno(task, "cannot read", copy, error_number);
    free(copy);
}

static size_t file_stream_read(Task *task, Stream *stream, uint8_t *to, size_t size) {
    FileStream *file = (FileStream *)stream;
    ssize_t got = file->has_ended ? 0 : TEMP_FAILURE_RETRY(read(file->descriptor, to, size));
    if (got < 0) {
        fail_to_read_file(task, stream->name, errno);
        return 0;
    }
    file->offset += (size_t)got;
    // A short read that ends where the listing said saves asking again.
    file->has_ended |= (size_t)got < size && file->offset == file->listed_size;
    return (size_t)got;
}

static void file_stream_rewind(Task *task, Stream *stream) {
    FileStream *file = (FileStream *)stream;
    file->offset = 0;
    file->has_ended = false;
    if (lseek(file->descriptor, 0, SEEK_SET) != 0)
        fail_to_read_file(task, stream->name, errno);
}

static void file_stream_close(Stream *stream) {
    const FileStream *file = (FileStream *)stream;
    if (file->descriptor >= 0)
        close(file->descriptor);
}

bool file_stream_open(Task *task, FileStream *file, Root root, Bytes name, uint64_t listed_size) {
    *file = (FileStream){{file_stream_read, file_stream_rewind, file_stream_close, .name = name},
                         .listed_size = listed_size};
    // O_NONBLOCK, in case a FIFO has replaced the file since it was listed.
    int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | (root.follows_links ? 0 : O_NOFOLLOW);
    file->descriptor = path_open(root.descriptor, name, flags, false);
    if (file->descriptor < 0 && errno != ENOENT && errno != ENOTDIR)
        fail_to_read_file(task, name, errno);
    return file->descriptor >= 0;
}
