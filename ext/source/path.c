#include "source/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

// How much of the path one call of openat takes.
static size_t hop_size(Bytes path, bool is_one_component) {
    if (!is_one_component && path.size < PATH_MAX)
        return path.size;
    const uint8_t *slash = is_one_component ? memchr(path.data, '/', path.size)
                                            : memrchr(path.data, '/', PATH_MAX - 1);
    return slash ? (size_t)(slash - path.data) : path.size;
}

int path_open(int root, Bytes path, int flags, bool refuses_links) {
    char hop[PATH_MAX];
    for (int from = root;;) {
        size_t size = hop_size(path, refuses_links);
        bool is_last = size == path.size;
        int opened = -1, error_number = ENAMETOOLONG;
        if (size < sizeof hop) {
            *(char *)mempcpy(hop, path.data, size) = 0;
            opened = openat(from, hop,
                            (is_last ? flags : O_PATH | O_DIRECTORY) | O_CLOEXEC |
                                (refuses_links ? O_NOFOLLOW : 0));
            error_number = errno;
        }
        if (from != root)
            close(from);
        errno = error_number;
        if (is_last || opened < 0)
            return opened;
        from = opened;
        path = bytes_from(path, size + 1);
    }
}

bool path_stays_below(Bytes path) {
    if (path.size == 0 || memchr(path.data, 0, path.size))
        return false;
    for (;;) {
        size_t size = hop_size(path, true);
        if (bytes_start_with(bytes_of(".."), bytes_slice(path, 0, size)))
            return false;
        if (size == path.size)
            return true;
        path = bytes_from(path, size + 1);
    }
}

Bytes path_base_name(Bytes path) {
    const uint8_t *slash = memrchr(path.data, '/', path.size);
    return slash ? bytes_from(path, (size_t)(slash + 1 - path.data)) : path;
}
