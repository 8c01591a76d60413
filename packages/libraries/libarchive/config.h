// libarchive with the four decompressors of a zip's members; without crypto or ACLs.
#pragma once

#define __LIBARCHIVE_CONFIG_H_INCLUDED 1

#define HAVE_ZLIB_H 1
#define HAVE_BZLIB_H 1
#define HAVE_LZMA_H 1
#define HAVE_LIBLZMA 1
#define HAVE_ZSTD_H 1
#define HAVE_LIBZSTD 1

// Standard C.
#define HAVE_ERRNO_H 1
#define HAVE_INTTYPES_H 1
#define HAVE_LIMITS_H 1
#define HAVE_STDARG_H 1
#define HAVE_STDINT_H 1
#define HAVE_STDLIB_H 1
#define HAVE_STRING_H 1
#define HAVE_TIME_H 1
#define HAVE_WCHAR_H 1
#define HAVE_DECL_INT32_MAX 1
#define HAVE_DECL_INT32_MIN 1
#define HAVE_DECL_INT64_MAX 1
#define HAVE_DECL_INT64_MIN 1
#define HAVE_DECL_INTMAX_MAX 1
#define HAVE_DECL_INTMAX_MIN 1
#define HAVE_DECL_SIZE_MAX 1
#define HAVE_DECL_UINT32_MAX 1
#define HAVE_DECL_UINT64_MAX 1
#define HAVE_DECL_UINTMAX_MAX 1
#define HAVE_EILSEQ 1
#define HAVE_MBRTOWC 1
#define HAVE_WCRTOMB 1
#define HAVE_WCSCPY 1
#define HAVE_WCSLEN 1
#define HAVE_WMEMCMP 1
#define HAVE_WMEMCPY 1
#define HAVE_WMEMMOVE 1

// POSIX.
#define HAVE_FCNTL_H 1
#define HAVE_ICONV_H 1
#define HAVE_LANGINFO_H 1
#define HAVE_PTHREAD_H 1
#define HAVE_SYS_STAT_H 1
#define HAVE_SYS_TYPES_H 1
#define HAVE_UNISTD_H 1
#define HAVE_DECL_SSIZE_MAX 1
#define HAVE_ICONV 1
#define HAVE_MKSTEMP 1
#define HAVE_NL_LANGINFO 1
#define ICONV_CONST

// On macOS it would use the system's crypto, and decompose the accents in names, which it composes
// everywhere else. The system's own headers must still know where they are.
#ifdef __APPLE__
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>
#undef __APPLE__
#endif

#ifdef __linux__
#define MAJOR_IN_SYSMACROS 1
#endif

// Its code for Windows gives names in the machine's code page. So that they are the same on every
// platform, it is told that this is POSIX, with UTF-8.
#ifdef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utf8proc.h>
#include <wchar.h>
#undef _WIN32
#undef __WIN32
#undef __WIN32__
#undef HAVE_LANGINFO_H
#undef HAVE_PTHREAD_H
#define nl_langinfo(item) "UTF-8"
typedef int uid_t, gid_t, id_t;
#define fcntl(...) (-1) // only for temporary files, which we never make
#define FD_CLOEXEC 0

// It makes a name wide only to look for slashes. 16 bits cannot hold every character, so each byte
// becomes a unit. `pending` counts those of a valid character that are yet to come.
static inline size_t widen_byte(wchar_t *unit, const char *bytes, size_t size, mbstate_t *pending) {
    if (*pending == 0)
        *pending = (int)utf8proc_iterate((const uint8_t *)bytes, (ssize_t)size, &(int32_t){0});
    if (--*pending < 0) {
        errno = EILSEQ;
        return (size_t)-1;
    }
    *unit = (uint8_t)*bytes;
    return *bytes != 0;
}
#define mbrtowc widen_byte
#define wcrtomb(bytes, unit, state) (*(bytes) = (char)(unit), 1)
#endif
