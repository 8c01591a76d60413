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

enum { NOTE_REPLACED = 1, NOTE_CUT = 2 };

#define MAX_DOCUMENT_BYTES (UINT64_C(2) << 30)

enum { MAX_WORD_BYTES = 32 * 1024 };

// Under a stemmer, words are also indexed as written, behind this byte. No UTF-8 holds it, so they
// sort after all the visible words.
enum { WRITTEN_FORM_MARK = 0xff };
