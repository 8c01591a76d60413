// Format 1's blocks of spans.
//
//   block   = first offset × 2 + whether there are slacks, steps, slacks
//   nibbles = two values a byte, low first; each 15 is then completed by a varint to add to it
//
// Steps and slacks are both nibbles, and slacks have no bias.
#include "format1/format1.h"

enum { OLD_SPANS_BLOCK = SPANS_BLOCK < 128 ? SPANS_BLOCK : 128, ESCAPE = 15 };

static void read_nibbles(ByteReader *in, uint32_t *values, size_t count) {
    Bytes nibbles = read_bytes(in, (count + 1) / 2);
    for (size_t i = 0; i < nibbles.size; i++) {
        values[2 * i] = nibbles.data[i] & 15;
        values[2 * i + 1] = nibbles.data[i] >> 4;
    }
    for (size_t i = 0; i < count && !in->failed; i++)
        if (values[i] == ESCAPE)
            values[i] += read_varint32(in);
}

bool format1_read_spans(Task *task, SpanReader *reader, const Document *document,
                        uint32_t position) {
    ByteReader in = spans_find_block(task, reader, document, position, OLD_SPANS_BLOCK);
    read_nibbles(&in, reader->offsets + 1, reader->count - 1);
    if (reader->has_slacks)
        read_nibbles(&in, reader->slacks, reader->count);
    if (in.failed || reader_has_more(&in))
        return false;
    for (size_t i = 1; i < reader->count; i++)
        reader->offsets[i] += reader->offsets[i - 1];
    reader->decoded = reader->count;
    return true;
}
