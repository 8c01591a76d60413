// What libxml2 may use of the system. Its features are chosen in libraries.mk.
#pragma once

#define HAVE_CTYPE_H 1
#define HAVE_ERRNO_H 1
#define HAVE_INTTYPES_H 1
#define HAVE_LIMITS_H 1
#define HAVE_PTHREAD_H 1
#define HAVE_STDINT_H 1
#define HAVE_STDLIB_H 1
#define HAVE_TIME_H 1
#define HAVE_UNISTD_H 1
#define HAVE_RAND 1
#define HAVE_RAND_R 1
#define HAVE_SRAND 1
#define HAVE_TIME 1
#define ICONV_CONST
#define VA_COPY va_copy

// Once the extension is unloaded, a thread that ends must not call into it.
#define HAVE_ATTRIBUTE_DESTRUCTOR 1
#define ATTRIBUTE_DESTRUCTOR __attribute__((destructor))

// libxml2 has no switch for reading files, and opens all of them with fopen.
#include <stdio.h>
#define fopen(path, mode) NULL

// Windows calls DllMain as each thread ends, and libxml2's frees what it kept for that thread.
#ifdef _WIN32
#undef HAVE_PTHREAD_H
#undef HAVE_RAND_R
#define HAVE_WIN32_THREADS 1
#define LIBXML_STATIC_FOR_DLL 1
#define xmlDllMain DllMain
#include <sys/stat.h>
#include <wchar.h>
#define _wfopen(path, mode) NULL
#endif
