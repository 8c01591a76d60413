#include "store/word_lists.h"

#include "store/postings.h"

enum { SCANS_BEFORE_DERIVING = 3 };

Extent word_list_write(Task *task, StreamWriter *stream, const uint32_t *words, uint32_t count) {
    enum { STEP = 1024 };
    uint64_t start = stream_written(stream);
    for (uint32_t done = 0, next = 0; done < count;) {
        uint32_t end = MIN(count, done + STEP);
        uint8_t *out = buffer_room(task, &stream->pending, (size_t)(end - done) * VARINT32_MAX);
        if (!out)
            break;
        for (; done < end; next = words[done++] + 1)
            out = varint_put(out, words[done] - next);
        buffer_end_at(&stream->pending, out);
        stream_send(task, stream);
    }
    return (Extent){start, stream_written(stream) - start};
}

// Returns the ordinal after the last.
static uint64_t read_gaps(Task *task, ByteReader *in, Numbers *words) {
    uint64_t next = 0;
    if (!ARRAY_RESERVE(task, words, words->count + reader_rest(in).size))
        return 0;
    while (reader_has_more(in)) {
        next += read_varint32(in);
        words->items[words->count++] = (uint32_t)next++;
    }
    return next;
}

bool word_list_read(Task *task, DocumentReader *reader, const Document *document, Numbers *words) {
    ByteReader in = stream_read(task, &reader->word_lists, document->word_list);
    size_t known = words->count;
    uint64_t next = read_gaps(task, &in, words);
    if (in.failed || words->count - known != document->distinct_words ||
        next > reader->word_lists.segment->summary.words)
        task_corrupt(task, "a file's list of words");
    return task_ok(task);
}

// Puts each posting's word at the end of its document's list. Without bytes, it only moves the end.
static void spread_words(Task *task, Segment *segment, DerivedLists *lists) {
    Member whole = {.segment = segment};
    PostingsCursor postings;
    postings_open(&postings, &whole);
    DictionaryCursor word = dictionary_cursor(segment);
    uint32_t *next = allocate(task, segment->summary.documents, sizeof *next);
    size_t turn = 0;
    for (bool more = next && dictionary_seek(task, &word, (Bytes){0});
         more && word.word.data[0] != HIDDEN_WORD_LEAD; more = dictionary_next(task, &word)) {
        postings_start(&postings, &word.entry);
        for (uint32_t block = 0;
             task_tick(task, turn++) && postings_load_block(task, &postings, block); block++)
            for (uint32_t i = 0; i < postings.count; i++) {
                uint32_t document = postings.documents[i];
                uint8_t scratch[VARINT_MAX];
                uint8_t *out = lists->bytes ? lists->bytes + lists->ends[document] : scratch;
                lists->ends[document] +=
                    (size_t)(varint_put(out, word.ordinal - next[document]) - out);
                next[document] = word.ordinal + 1;
            }
    }
    free(next);
    dictionary_close(&word);
    postings_close(&postings);
}

static void derive_lists(Task *task, Segment *segment) {
    DerivedLists lists = {.ends = allocate(task, segment->summary.documents, sizeof *lists.ends)};
    if (!lists.ends)
        return;
    spread_words(task, segment, &lists);
    size_t start = 0;
    for (uint32_t i = 0; i < segment->summary.documents; i++) {
        size_t size = lists.ends[i];
        lists.ends[i] = start;
        start += size;
    }
    lists.bytes = task_ok(task) ? allocate(task, start, 1) : NULL;
    if (lists.bytes)
        spread_words(task, segment, &lists);
    if (task_ok(task)) {
        segment->derived = lists;
    } else {
        free(lists.ends);
        free(lists.bytes);
    }
}

bool word_list_find(Task *task, Segment *segment, DocumentReader *reader, uint32_t document,
                    Numbers *words) {
    if (segment_has_word_lists(segment)) {
        Document stored = document_read(task, reader, document);
        return word_list_read(task, reader, &stored, words);
    }
    const DerivedLists *lists = &segment->derived;
    if (!lists->ends &&
        segment->words_scanned >= (uint64_t)SCANS_BEFORE_DERIVING * segment->summary.words)
        derive_lists(task, segment);
    if (!lists->ends)
        return false;
    size_t start = document > 0 ? lists->ends[document - 1] : 0;
    ByteReader in = reader_of((Bytes){lists->bytes + start, lists->ends[document] - start});
    read_gaps(task, &in, words);
    return task_ok(task);
}
