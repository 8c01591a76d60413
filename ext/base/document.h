// What every layer knows about a document.
#pragma once

#include <stdint.h>

typedef enum {
    STATUS_INDEXED,
    STATUS_BINARY,
    STATUS_INVALID,
    STATUS_LINK,
    STATUS_SPECIAL,
    STATUS_COUNT
} DocumentStatus;

enum { NOTE_REPLACED = 1, NOTE_CUT = 2, NOTE_UNREADABLE = 4, NOTE_UNKNOWN = 8, ALL_NOTES = 15 };

#define MAX_DOCUMENT_BYTES (UINT64_C(2) << 30)

// Threads take turns at documents that are too large for their share of memory.
typedef struct {
    void (*before_large)(void *context); // or NULL
    void *context;
    uint64_t large_size;
} SizeWatch;

// To be called before so many bytes of one document are taken in.
static inline void watch_expect(const SizeWatch *watch, uint64_t size) {
    if (watch->before_large && size > watch->large_size)
        watch->before_large(watch->context);
}

enum { MAX_WORD_BYTES = 32 * 1024 };

// A hidden word serves searches, and is in no table or count. It starts with this byte, which no
// UTF-8 holds, and so sorts after all the visible words. There are two kinds:
//
//   FF word    a form: under a stemmer, each word as it was written
//   FF FF ...  an alias: see text/aliases.h
enum { HIDDEN_WORD_LEAD = 0xff };
