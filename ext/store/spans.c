#include "store/spans.h"

enum { ESCAPE = 15 };

// A bit for each of these 8 bytes that is ESCAPE, which none exceeds.
static inline uint64_t escapes_among(const uint8_t *clipped) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    return ((load_u64(clipped) + ones) >> 4 & ones) * UINT64_C(0x0102040810204080) >> 56;
}

static uint8_t *put_nibbles(uint8_t *restrict out, const uint32_t *restrict values, size_t count) {
    uint8_t clipped[SPANS_BLOCK + 8];
    for (size_t i = 0; i < count; i++)
        clipped[i] = (uint8_t)(values[i] | -(uint32_t)(values[i] >> 4 != 0)) & ESCAPE;
    store_u64(clipped + count, 0);
    for (size_t i = 0; i < (count + 1) / 2; i++)
        *out++ = (uint8_t)(clipped[2 * i] | clipped[2 * i + 1] << 4);
    for (size_t first = 0; first < count; first += 64) {
        uint64_t escapes = 0;
        for (size_t i = 0; i < MIN(64, count - first); i += 8)
            escapes |= escapes_among(clipped + first + i) << i;
        for (; escapes; escapes &= escapes - 1)
            out = varint_put(out, values[first + (size_t)__builtin_ctzll(escapes)] - ESCAPE);
    }
    return out;
}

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

void spans_begin(SpanWriter *writer, StreamWriter *stream) {
    writer->stream = stream;
    writer->start = stream_written(stream);
    writer->count = writer->block_ends.count = 0;
}

static void write_block(Task *task, SpanWriter *writer) {
    size_t count = writer->count;
    writer->count = 0;
    uint8_t *out = buffer_room(task, &writer->stream->pending, (2 * count + 1) * VARINT_MAX);
    if (!out)
        return;
    uint32_t *steps = writer->offsets, first_offset = steps[0], any_slack = 0;
    for (size_t i = 0; i + 1 < count; i++)
        steps[i] = steps[i + 1] - steps[i];
    for (size_t i = 0; i < count; i++)
        any_slack |= writer->slacks[i];
    out = varint_put(out, (uint64_t)first_offset * 2 + (any_slack != 0));
    out = put_nibbles(out, steps, count - 1);
    buffer_end_at(&writer->stream->pending,
                  any_slack ? put_nibbles(out, writer->slacks, count) : out);
    stream_send(task, writer->stream);
    ARRAY_PUSH(task, &writer->block_ends,
               (uint32_t)(stream_written(writer->stream) - writer->start));
}

bool spans_add(Task *task, SpanWriter *writer, SpanBatch batch) {
    for (size_t done = 0; done < batch.count;) {
        size_t count = MIN(batch.count - done, SPANS_BLOCK - writer->count);
        uint32_t *restrict offsets = writer->offsets + writer->count;
        uint32_t *restrict slacks = writer->slacks + writer->count;
        for (size_t i = 0; i < count; i++) {
            uint32_t size = batch.word_sizes[done + i], slack = batch.lengths[done + i] - size;
            offsets[i] = batch.base + batch.offsets[done + i];
            slacks[i] = (slack << 1 ^ -(slack >> 31)) & -(uint32_t)(size > 0);
        }
        done += count;
        writer->count += count;
        if (writer->count == SPANS_BLOCK)
            write_block(task, writer);
    }
    return task_ok(task);
}

Extent spans_end(Task *task, SpanWriter *writer) {
    if (writer->count > 0)
        write_block(task, writer);
    const Numbers *ends = &writer->block_ends;
    if (ends->count > 1)
        stream_write(task, writer->stream,
                     (Bytes){(const uint8_t *)ends->items, (ends->count - 1) * sizeof(uint32_t)});
    return (Extent){writer->start, stream_written(writer->stream) - writer->start};
}

// Where a block starts in the document's table, or where the blocks end.
static uint64_t block_start(Task *task, SpanReader *reader, const Document *document,
                            uint32_t block) {
    uint64_t blocks = ((uint64_t)document->position_count + SPANS_BLOCK - 1) / SPANS_BLOCK;
    uint64_t ends = document->spans.size - (blocks - 1) * sizeof(uint32_t);
    if (block == 0 || block == blocks)
        return block == 0 ? 0 : ends;
    uint64_t offset = document->spans.offset + ends + (block - 1) * sizeof(uint32_t);
    const uint8_t *end = stream_peek(task, &reader->stream, offset, sizeof(uint32_t));
    return end ? load_u32(end) : 0;
}

static bool read_block(Task *task, SpanReader *reader, const Document *document, uint32_t block) {
    uint64_t start = block_start(task, reader, document, block);
    uint64_t end = block_start(task, reader, document, block + 1);
    size_t count = MIN(SPANS_BLOCK, document->position_count - block * SPANS_BLOCK);
    ByteReader in =
        stream_read(task, &reader->stream, (Extent){document->spans.offset + start, end - start});
    uint64_t head = read_varint(&in);
    memset(reader->slacks, 0, sizeof reader->slacks);
    reader->offsets[0] = (uint32_t)(head / 2);
    read_nibbles(&in, reader->offsets + 1, count - 1);
    if (head % 2)
        read_nibbles(&in, reader->slacks, count);
    if (in.failed || reader_has_more(&in))
        task_corrupt(task, "a file's offsets");
    for (size_t i = 1; i < count && task_ok(task); i++)
        reader->offsets[i] += reader->offsets[i - 1];
    reader->table_offset = document->spans.offset;
    reader->block = block;
    return reader->has_block = task_ok(task);
}

Span span_at(Task *task, SpanReader *reader, const Document *document, uint32_t position,
             size_t word_size) {
    uint32_t block = position / SPANS_BLOCK;
    if (position >= document->position_count) {
        task_corrupt(task, "a position lies past its file's end");
        return (Span){0};
    }
    bool is_decoded = reader->has_block && reader->table_offset == document->spans.offset &&
                      reader->block == block;
    if (!is_decoded && !read_block(task, reader, document, block))
        return (Span){0};
    uint32_t slack = reader->slacks[position % SPANS_BLOCK];
    return (Span){reader->offsets[position % SPANS_BLOCK],
                  (uint32_t)word_size + (slack >> 1 ^ -(slack & 1))};
}
