#include "source/path.h"

bool path_stays_below(Bytes path) {
    if (path.size == 0 || memchr(path.data, 0, path.size))
        return false;
    for (;;) {
        Bytes name = path_base_name(path);
        if (name.size == 0 || bytes_equal(name, bytes_of(".")) || bytes_equal(name, bytes_of("..")))
            return false;
        if (name.size == path.size)
            return true;
        path.size -= name.size + 1;
    }
}

Bytes path_base_name(Bytes path) {
    size_t start = path.size;
    while (start > 0 && path.data[start - 1] != '/')
        start--;
    return bytes_from(path, start);
}

const char *path_base_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
