// The linker's --wrap sends the extension's calls here. host.mk takes the names from this file.
#include "fault.h"

#include <dirent.h>
#include <errno.h>
#include <iconv.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/types.h>

static int error_number_of(Event event) {
    return event == EVENT_MALLOC ? ENOMEM : event == EVENT_THREAD ? EAGAIN : EIO;
}

#define WRAP(name, Result, parameters, arguments, event, failure)                                  \
    Result __real_##name parameters;                                                               \
    Result __wrap_##name parameters;                                                               \
    Result __wrap_##name parameters {                                                              \
        if (!fault_strikes(event))                                                                 \
            return __real_##name arguments;                                                        \
        errno = error_number_of(event);                                                            \
        return failure;                                                                            \
    }

WRAP(malloc, void *, (size_t size), (size), EVENT_MALLOC, NULL)
WRAP(calloc, void *, (size_t count, size_t size), (count, size), EVENT_MALLOC, NULL)
WRAP(realloc, void *, (void *old, size_t size), (old, size), EVENT_MALLOC, NULL)
// NOLINTNEXTLINE(performance-no-int-to-ptr): this is how iconv_open fails
WRAP(iconv_open, iconv_t, (const char *to, const char *from), (to, from), EVENT_MALLOC, (iconv_t)-1)
WRAP(realpath, char *, (const char *path, char *out), (path, out), EVENT_MALLOC, NULL)
WRAP(fdopendir, DIR *, (int file), (file), EVENT_MALLOC, NULL)

WRAP(open, int, (const char *path, int flags), (path, flags), EVENT_FILE, -1)
WRAP(fstat, int, (int file, struct stat *out), (file, out), EVENT_FILE, -1)
WRAP(openat, int, (int at, const char *path, int flags), (at, path, flags), EVENT_FILE, -1)
WRAP(fstatat, int, (int at, const char *path, struct stat *out, int flags), (at, path, out, flags),
     EVENT_FILE, -1)
WRAP(readdir, struct dirent *, (DIR * directory), (directory), EVENT_FILE, NULL)
WRAP(read, ssize_t, (int file, void *to, size_t size), (file, to, size), EVENT_FILE, -1)

WRAP(pthread_create, int,
     (pthread_t * thread, const pthread_attr_t *how, void *(*run)(void *), void *context),
     (thread, how, run, context), EVENT_THREAD, EAGAIN)
