// The linker's --wrap sends the extension's calls here. host.mk takes the names from this file.
//
// Besides faults, the environment's INVINDEX_QUIRK can make the file system an odd one:
//
//   signals     every other call is cut short, with EINTR
//   no-size     every file claims to be empty, and unchanged since 1970
//   wrong-size  the same, but it claims one byte
//   one-inode   all files and directories have the same inode number
#include "fault.h"

#include <dirent.h>
#include <errno.h>
#include <iconv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>

static bool has_quirk(const char *name) {
    const char *quirk = getenv("INVINDEX_QUIRK");
    return quirk && strcmp(quirk, name) == 0;
}

static bool is_cut_short(const char *call) {
    static const char calls_on_files[] =
        "realpath fdopendir open openat read readdir stat lstat fstat fstatat";
    static _Thread_local unsigned calls;
    return strstr(calls_on_files, call) && has_quirk("signals") && calls++ % 2 == 0;
}

static void distort(struct stat *status) {
    if (!status)
        return;
    if (has_quirk("one-inode"))
        status->st_ino = 1;
    if (has_quirk("no-size") || has_quirk("wrong-size")) {
        status->st_size = has_quirk("wrong-size");
        status->st_mtim = status->st_ctim = (struct timespec){0};
    }
}

static int error_number_of(Event event) {
    return event == EVENT_MALLOC ? ENOMEM : event == EVENT_THREAD ? EAGAIN : EIO;
}

// `status` is where the call leaves a file's status, if it does.
#define WRAP(name, Result, parameters, arguments, event, failure, status)                          \
    Result __real_##name parameters;                                                               \
    Result __wrap_##name parameters;                                                               \
    Result __wrap_##name parameters {                                                              \
        bool is_signalled = is_cut_short(#name);                                                   \
        if (is_signalled || fault_strikes(event)) {                                                \
            errno = is_signalled ? EINTR : error_number_of(event);                                 \
            return failure;                                                                        \
        }                                                                                          \
        Result result = __real_##name arguments;                                                   \
        distort(status);                                                                           \
        return result;                                                                             \
    }

WRAP(malloc, void *, (size_t size), (size), EVENT_MALLOC, NULL, NULL)
WRAP(calloc, void *, (size_t count, size_t size), (count, size), EVENT_MALLOC, NULL, NULL)
WRAP(realloc, void *, (void *old, size_t size), (old, size), EVENT_MALLOC, NULL, NULL)
// NOLINTNEXTLINE(performance-no-int-to-ptr): this is how iconv_open fails
WRAP(iconv_open, iconv_t, (const char *to, const char *from), (to, from), EVENT_MALLOC, (iconv_t)-1,
     NULL)

WRAP(realpath, char *, (const char *path, char *out), (path, out), EVENT_MALLOC, NULL, NULL)
WRAP(fdopendir, DIR *, (int file), (file), EVENT_MALLOC, NULL, NULL)
WRAP(open, int, (const char *path, int flags), (path, flags), EVENT_FILE, -1, NULL)
WRAP(openat, int, (int at, const char *path, int flags), (at, path, flags), EVENT_FILE, -1, NULL)
WRAP(readdir, struct dirent *, (DIR * directory), (directory), EVENT_FILE, NULL, NULL)
WRAP(read, ssize_t, (int file, void *to, size_t size), (file, to, size), EVENT_FILE, -1, NULL)

WRAP(stat, int, (const char *path, struct stat *out), (path, out), EVENT_NONE, -1, out)
WRAP(lstat, int, (const char *path, struct stat *out), (path, out), EVENT_NONE, -1, out)
WRAP(fstat, int, (int file, struct stat *out), (file, out), EVENT_FILE, -1, out)
WRAP(fstatat, int, (int at, const char *path, struct stat *out, int flags), (at, path, out, flags),
     EVENT_FILE, -1, out)

WRAP(pthread_create, int,
     (pthread_t * thread, const pthread_attr_t *how, void *(*run)(void *), void *context),
     (thread, how, run, context), EVENT_THREAD, EAGAIN, NULL)
