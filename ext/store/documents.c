#include "store/documents.h"

// A document's ends are two offsets of five bytes: where the key ends, and where the record does.
enum { OFFSET_SIZE = 5, ENDS_SIZE = 2 * OFFSET_SIZE, NOTE_SHIFT = 3 };

Totals document_totals(const Document *document) {
    bool is_indexed = document->status == STATUS_INDEXED;
    uint64_t occurrences = document->has_positions ? document->total : 0;
    return (Totals){.files = is_indexed,
                    .skipped = !is_indexed,
                    .tokens = document->total,
                    .rows = document->rows,
                    .weight = 40 + document->key.size + 6 * (uint64_t)document->distinct_words +
                              2 * occurrences};
}

static void write_record(Task *task, StreamWriter *stream, const Document *document) {
    uint64_t numbers[] = {document->status | document->notes << NOTE_SHIFT,
                          document->distinct_words,
                          document->position_count,
                          document->bytes,
                          document->rows,
                          document->spans.offset,
                          document->spans.size,
                          document->word_list.offset,
                          document->word_list.size};
    buffer_append_u64(task, &stream->pending, document->hash);
    for (size_t i = 0; i < LENGTH_OF(numbers); i++)
        buffer_append_varint(task, &stream->pending, numbers[i]);
    stream_write(task, stream, document->layout);
    stream_send(task, stream);
}

static void write_low_bytes(Task *task, StreamWriter *stream, uint64_t number, size_t size) {
    if (buffer_append_u64(task, &stream->pending, number))
        stream->pending.size -= sizeof number - size;
    stream_send(task, stream);
}

bool document_write(Task *task, StreamWriter *streams, uint32_t number, const Document *document) {
    StreamWriter *ends = &streams[STREAM_ENDS], *stamps = &streams[STREAM_STAMPS];
    for (int i = 0; number == 0 && i < 2; i++)
        write_low_bytes(task, ends, 0, OFFSET_SIZE);
    stream_write(task, &streams[STREAM_KEYS], document->key);
    write_record(task, &streams[STREAM_RECORDS], document);
    write_low_bytes(task, ends, stream_written(&streams[STREAM_KEYS]), OFFSET_SIZE);
    write_low_bytes(task, ends, stream_written(&streams[STREAM_RECORDS]), OFFSET_SIZE);
    // Stamps stop at the first document without one, so a table's segments have none.
    if (document->stamp && stream_written(stamps) == number * sizeof document->stamp)
        write_low_bytes(task, stamps, document->stamp, sizeof document->stamp);
    return task_ok(task);
}

DocumentReader document_reader(const Segment *segment) {
    return (DocumentReader){
        stream_reader(segment, STREAM_ENDS),       stream_reader(segment, STREAM_KEYS),
        stream_reader(segment, STREAM_RECORDS),    stream_reader(segment, STREAM_STAMPS),
        stream_reader(segment, STREAM_WORD_LISTS),
    };
}

void document_reader_close(DocumentReader *reader) {
    stream_close(&reader->ends);
    stream_close(&reader->keys);
    stream_close(&reader->records);
    stream_close(&reader->stamps);
    stream_close(&reader->word_lists);
}

static ByteReader read_between_ends(Task *task, DocumentReader *reader, StreamReader *stream,
                                    uint32_t document) {
    const uint8_t *ends =
        stream_peek(task, &reader->ends, (uint64_t)document * ENDS_SIZE, (size_t)2 * ENDS_SIZE);
    if (!ends)
        return (ByteReader){.failed = true};
    ends += stream->stream == STREAM_KEYS ? 0 : OFFSET_SIZE;
    uint64_t mask = (UINT64_C(1) << 8 * OFFSET_SIZE) - 1, start = load_u64(ends) & mask;
    return stream_read(task, stream, (Extent){start, (load_u64(ends + ENDS_SIZE) & mask) - start});
}

Bytes document_key(Task *task, DocumentReader *reader, uint32_t document) {
    static const uint8_t null_key[] = {KEY_NULL};
    ByteReader in = read_between_ends(task, reader, &reader->keys, document);
    if (key_is_valid(reader_rest(&in)))
        return reader_rest(&in);
    task_corrupt(task, "a file's name");
    return (Bytes){null_key, sizeof null_key};
}

// Numbers sort before text, so the last key decides.
bool document_keys_are_numbers(Task *task, DocumentReader *reader) {
    uint32_t count = reader->keys.segment->summary.documents;
    return count > 0 && key_type(document_key(task, reader, count - 1)) < KEY_TEXT;
}

static Extent read_extent(ByteReader *in) {
    uint64_t offset = read_varint(in);
    return (Extent){offset, read_varint(in)};
}

// A position takes at least half a byte, in a segment that keeps them.
static bool spans_bear_out(const Segment *segment, const Document *document) {
    uint64_t all = segment->summary.stream_size[STREAM_SPANS];
    return document->spans.size <= all && document->spans.offset <= all - document->spans.size &&
           (all == 0 || document->position_count / 2 <= document->spans.size);
}

Document document_read(Task *task, DocumentReader *reader, uint32_t document) {
    Document found = {.key = document_key(task, reader, document),
                      .total = document_total(task, reader->keys.segment, document)};
    ByteReader in = read_between_ends(task, reader, &reader->records, document);
    found.hash = read_u64(&in);
    uint32_t flags = read_varint32(&in);
    found.status = flags % (1 << NOTE_SHIFT);
    found.notes = flags >> NOTE_SHIFT;
    found.distinct_words = read_varint32(&in);
    found.position_count = read_varint32(&in);
    found.bytes = read_varint(&in);
    found.rows = read_varint(&in);
    found.spans = read_extent(&in);
    found.word_list = read_extent(&in);
    found.layout = reader_rest(&in);
    found.has_positions = reader->keys.segment->summary.stream_size[STREAM_POSITIONS] > 0;
    if (in.failed || found.status >= STATUS_COUNT || found.notes > (NOTE_REPLACED | NOTE_CUT) ||
        found.position_count > INT32_MAX || !spans_bear_out(reader->keys.segment, &found))
        task_corrupt(task, "a file's record");
    return task_ok(task) ? found : (Document){.key = found.key};
}

uint64_t document_stamp(Task *task, DocumentReader *reader, uint32_t document) {
    uint64_t offset = (uint64_t)document * sizeof(uint64_t);
    if (offset >= stream_size(&reader->stamps))
        return 0;
    const uint8_t *stamp = stream_peek(task, &reader->stamps, offset, sizeof(uint64_t));
    return stamp ? load_u64(stamp) : 0;
}

uint32_t document_seek(Task *task, DocumentReader *reader, Bytes key) {
    uint32_t from = 0, end = reader->keys.segment->summary.documents;
    if (end > 0 && key_compare(document_key(task, reader, end - 1), key) < 0)
        return end;
    while (from < end && task_ok(task)) {
        uint32_t middle = from + (end - from) / 2;
        if (key_compare(document_key(task, reader, middle), key) < 0)
            from = middle + 1;
        else
            end = middle;
    }
    return end;
}
