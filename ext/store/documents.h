// What a segment knows about each document. The key has a stream of its own, as lengths have,
// because ordering reads it for many documents and nothing else.
#pragma once

#include "base/document.h"
#include "base/key.h"
#include "store/lengths.h"
#include "store/stream_reader.h"
#include "store/stream_writer.h"

typedef struct {
    Bytes key;
    DocumentStatus status;
    unsigned notes;
    uint32_t total, distinct_words;
    uint32_t position_count; // stop words and joins included
    bool has_positions;      // whether its segment has any
    uint64_t bytes;
    uint64_t rows; // of a source table
    uint64_t hash; // of the content
    uint64_t stamp;
    Extent spans, word_list;
    Bytes layout; // see layout.h
} Document;

Totals document_totals(const Document *document);

// Appends to the streams, which are indexed by Stream.
bool document_write(Task *task, StreamWriter *streams, uint32_t number, const Document *document);

typedef struct {
    StreamReader ends, keys, records, stamps, word_lists;
} DocumentReader;

DocumentReader document_reader(const Segment *segment);
void document_reader_close(DocumentReader *reader);

// On failure these give zeros, and a NULL key. Bytes are valid until the reader's next use.
Bytes document_key(Task *task, DocumentReader *reader, uint32_t document);

// Where every key is a number, all have one size, and an integer is found without its ends.
enum { NUMBER_KEY_SIZE = 9 };
bool document_keys_are_numbers(Task *task, DocumentReader *reader);

static inline Bytes document_number_key(Task *task, DocumentReader *reader, uint32_t document) {
    const uint8_t *key =
        stream_peek(task, &reader->keys, (uint64_t)document * NUMBER_KEY_SIZE, NUMBER_KEY_SIZE);
    return key && *key == KEY_INTEGER ? (Bytes){key, NUMBER_KEY_SIZE}
                                      : document_key(task, reader, document);
}

// All but the stamp.
Document document_read(Task *task, DocumentReader *reader, uint32_t document);
// 0 if the segment keeps none.
uint64_t document_stamp(Task *task, DocumentReader *reader, uint32_t document);

// The first document whose key is at least `key`, deleted or not; else the number of documents.
uint32_t document_seek(Task *task, DocumentReader *reader, Bytes key);
