// Just enough of a VFS to read the head of a file. SQLite's own would take a file named `con` for
// the console, fail on a long path, and keep others from deleting the file. Nor is it needed: on
// Windows, closing a handle leaves the locks of other handles alone.
#include "os/files.h"

#include "base/sqlite.h"

typedef struct {
    sqlite3_file base;
    Handle handle;
} File;

static int close_file(sqlite3_file *file) {
    handle_close(&((File *)file)->handle);
    return SQLITE_OK;
}

static int read_file(sqlite3_file *file, void *to, int size, sqlite3_int64 offset) {
    Handle handle = ((File *)file)->handle;
    size_t got;
    memset(to, 0, (size_t)size);
    if (!os_ok(file_seek(handle, (uint64_t)offset)) ||
        !os_ok(file_read(handle, to, (size_t)size, &got)))
        return SQLITE_IOERR_READ;
    return got < (size_t)size ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int open_by_path(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags,
                        int *flags_used) {
    static const sqlite3_io_methods METHODS = {1, .xClose = close_file, .xRead = read_file};
    (void)vfs;
    *flags_used = flags;
    const char *name = strrchr(path, '/') + 1;
    Task task = {0};
    char *parent = copy_string(&task, path, (size_t)(name - path));
    task_clear(&task);
    Handle directory = NO_HANDLE;
    OsError error = parent ? open_root(parent, &directory) : (OsError){OS_NO_MEMORY, 0};
    if (os_ok(error))
        error = open_file(directory, bytes_of(name), FOLLOW_LINK, &((File *)file)->handle);
    handle_close(&directory);
    free(parent);
    file->pMethods = os_ok(error) ? &METHODS : NULL;
    return os_ok(error) ? SQLITE_OK : error.kind == OS_NO_MEMORY ? SQLITE_NOMEM : SQLITE_CANTOPEN;
}

sqlite3_vfs *native_vfs(void) {
    static sqlite3_vfs vfs = {1, .szOsFile = sizeof(File), .xOpen = open_by_path};
    return &vfs;
}
