// libarchive prints and calls exit when it cannot grow a string. Here it jumps back instead to the
// call that we made, which then fails with errno set to ENOMEM. Only libarchive's frames are left
// that way, since our callbacks never call it.
//
// libraries.mk renames its exit to `escape_from_libarchive`, and each function below to
// `unguarded_NAME`. They are all that we call of those that can grow a string or a message.
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <setjmp.h>
#include <stdbool.h>

#ifdef _WIN32
#include <windows.h>
#define pthread_key_t DWORD
#define pthread_key_create(key, destructor) ((*(key) = TlsAlloc()) == TLS_OUT_OF_INDEXES)
#define pthread_key_delete TlsFree
#define pthread_getspecific TlsGetValue
#define pthread_setspecific(key, value) (TlsSetValue(key, value) ? 0 : -1)
#else
#include <pthread.h>
#endif

// Not _Thread_local: glibc allocates that on first use, and ends the process if it cannot.
static pthread_key_t way_back;
static bool has_key;

__attribute__((constructor)) static void make_key(void) {
    has_key = pthread_key_create(&way_back, NULL) == 0;
}

__attribute__((destructor)) static void drop_key(void) {
    if (has_key)
        pthread_key_delete(way_back);
}

_Noreturn void escape_from_libarchive(int status, const char *message) {
    (void)status, (void)message;
    longjmp(*(jmp_buf *)pthread_getspecific(way_back), 1);
}

// Calls nest if a callback polls the host, and that reads another archive.
#define GUARD(type, failure, name, parameters, arguments)                                          \
    type unguarded_##name parameters;                                                              \
    type name parameters {                                                                         \
        jmp_buf here;                                                                              \
        void *volatile outer = has_key ? pthread_getspecific(way_back) : NULL;                     \
        if (has_key && pthread_setspecific(way_back, &here) == 0) {                                \
            if (setjmp(here) == 0) {                                                               \
                type result = unguarded_##name arguments;                                          \
                pthread_setspecific(way_back, outer);                                              \
                return result;                                                                     \
            }                                                                                      \
            pthread_setspecific(way_back, outer);                                                  \
        }                                                                                          \
        errno = ENOMEM;                                                                            \
        return failure;                                                                            \
    }

typedef struct archive Archive;
typedef struct archive_entry Entry;

// clang-format off
GUARD(int, ARCHIVE_FATAL, archive_read_support_format_tar, (Archive *a), (a))
GUARD(int, ARCHIVE_FATAL, archive_read_support_format_zip_seekable, (Archive *a), (a))
GUARD(int, ARCHIVE_FATAL, archive_read_set_format_option,
      (Archive *a, const char *format, const char *option, const char *value),
      (a, format, option, value))
GUARD(int, ARCHIVE_FATAL, archive_read_set_callback_data, (Archive *a, void *data), (a, data))
GUARD(int, ARCHIVE_FATAL, archive_read_open1, (Archive *a), (a))
GUARD(int, ARCHIVE_FATAL, archive_read_open_memory,
      (Archive *a, const void *bytes, size_t size), (a, bytes, size))
GUARD(int, ARCHIVE_FATAL, archive_read_next_header, (Archive *a, Entry **entry), (a, entry))
GUARD(int, ARCHIVE_FATAL, archive_read_next_header2, (Archive *a, Entry *entry), (a, entry))
GUARD(la_ssize_t, ARCHIVE_FATAL, archive_read_data,
      (Archive *a, void *to, size_t size), (a, to, size))
GUARD(int, ARCHIVE_FATAL, archive_read_data_block,
      (Archive *a, const void **block, size_t *size, la_int64_t *offset), (a, block, size, offset))
GUARD(const char *, NULL, archive_entry_pathname, (Entry *entry), (entry))
GUARD(const char *, NULL, archive_entry_hardlink, (Entry *entry), (entry))
// clang-format on
