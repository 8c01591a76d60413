// Format 1's keys, records and word lists.
//
//   ends      = two zeros; then where each document's key and record end, in 5 bytes each
//   record    = the hash in 8 bytes, nine varints, the layout
//   word list = for each word, how many ordinals were passed over, as a varint
//
// The ends are in the stream that has the frames today.
#include "format1/format1.h"

enum { OFFSET_SIZE = 5, ENDS_SIZE = 2 * OFFSET_SIZE, NOTE_SHIFT = 3 };

static ByteReader read_between_ends(Task *task, DocumentReader *reader, StreamReader *stream,
                                    uint32_t document) {
    const uint8_t *ends =
        stream_peek(task, &reader->frames, (uint64_t)document * ENDS_SIZE, (size_t)2 * ENDS_SIZE);
    if (!ends)
        return (ByteReader){.failed = true};
    ends += stream->stream == STREAM_KEYS ? 0 : OFFSET_SIZE;
    uint64_t mask = (UINT64_C(1) << 8 * OFFSET_SIZE) - 1, start = load_u64(ends) & mask;
    return stream_read(task, stream, (Extent){start, (load_u64(ends + ENDS_SIZE) & mask) - start});
}

Bytes format1_read_key(Task *task, DocumentReader *reader, uint32_t document) {
    ByteReader in = read_between_ends(task, reader, &reader->keys, document);
    return reader_rest(&in);
}

static Extent read_extent(ByteReader *in) {
    uint64_t offset = read_varint(in);
    return (Extent){offset, read_varint(in)};
}

bool format1_read_record(Task *task, DocumentReader *reader, uint32_t number, Document *document) {
    ByteReader in = read_between_ends(task, reader, &reader->records, number);
    document->hash = read_u64(&in);
    uint32_t flags = read_varint32(&in);
    document->status = flags % (1 << NOTE_SHIFT);
    document->notes = flags >> NOTE_SHIFT;
    document->distinct_words = read_varint32(&in);
    document->position_count = read_varint32(&in);
    document->bytes = read_varint(&in);
    document->rows = read_varint(&in);
    document->spans = read_extent(&in);
    document->word_list = read_extent(&in);
    document->layout = reader_rest(&in);
    return !in.failed;
}

uint64_t format1_read_word_list(ByteReader *in, uint32_t *words, uint32_t count) {
    uint64_t next = 0;
    for (uint32_t i = 0; i < count; i++) {
        next += read_varint32(in);
        words[i] = (uint32_t)next++;
    }
    return next;
}
