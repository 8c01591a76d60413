// Turns the inverter's log into a segment.
#include "invert/inverter.h"
#include "invert/word_sort.h"

enum { PREFETCH_DISTANCE = 16 };

_Static_assert(sizeof(Posting) >= sizeof(SortItem), "the postings' room serves the sort first");

typedef struct {
    Inverter *inverter;
    size_t word_count; // without word 0
    uint32_t *order;   // word numbers, by spelling
    Posting *postings;
    // Once a document's entries are sorted, its words' ordinals overwrite them in the log.
    uint32_t **word_list_ends;
} Transposition;

static LogEntry *entries_of(const Inverter *inverter, const LoggedDocument *logged) {
    return (LogEntry *)(inverter->log.data + logged->log_offset);
}

static void sort_postings(Task *task, const Transposition *work) {
    const Inverter *inverter = work->inverter;
    const Word *words = inverter->vocabulary.words.items;
    uint32_t *next = allocate(task, work->word_count + 1, sizeof *next), start = 0;
    if (!next)
        return;
    for (size_t i = 0; i < work->word_count; i++) {
        next[work->order[i]] = start;
        start += words[work->order[i]].df;
    }
    next[0] = start;
    for (uint32_t document = 0; document < inverter->documents.count && task_tick(task, document);
         document++) {
        const LoggedDocument *logged = &inverter->documents.items[document];
        LogEntry *entries = entries_of(inverter, logged);
        uint32_t count = logged->entry_count;
        uint32_t offset = (uint32_t)(logged->log_offset + count * sizeof *entries);
        for (uint32_t i = 0; i < count; i++) {
            LogEntry entry = entries[i];
            __builtin_prefetch(&next[entries[MIN(i + PREFETCH_DISTANCE, count - 1)].word]);
            __builtin_prefetch(
                &work->postings[next[entries[MIN(i + PREFETCH_DISTANCE / 2, count - 1)].word]], 1);
            uint32_t first_bytes = load_u32(inverter->log.data + offset);
            work->postings[next[entry.word]++] =
                (Posting){document, entry.tf, entry.position_bytes,
                          entry.position_bytes <= sizeof first_bytes ? first_bytes : offset};
            offset += entry.position_bytes;
        }
        work->word_list_ends[document] = (uint32_t *)entries;
    }
    free(next);
}

static const uint8_t *positions_of(const Posting *posting, const uint8_t *log) {
    const uint8_t *choices[] = {log + posting->positions, (const uint8_t *)&posting->positions};
    return choices[posting->position_bytes <= sizeof posting->positions];
}

static bool list_lengths(Task *task, Inverter *inverter) {
    LengthTable *lengths = &inverter->writer.lengths;
    const LoggedDocument *documents = inverter->documents.items;
    uint32_t greatest = 0, columns = inverter->settings.columns;
    for (size_t i = 0; i < inverter->documents.count; i++)
        greatest = MAX(greatest, documents[i].document.total);
    *lengths = (LengthTable){columns, .shift = length_shift_for(greatest)};
    for (size_t i = 0; i < inverter->documents.count && task_tick(task, i); i++) {
        length_table_add(task, lengths, documents[i].document.total);
        for (uint32_t column = 0; columns > 1 && column < columns; column++)
            length_table_add(task, lengths, inverter->column_lengths.items[i * columns + column]);
    }
    return task_ok(task);
}

static void count_by_column(Task *task, Inverter *inverter, const Posting *posting) {
    const LoggedDocument *logged = &inverter->documents.items[posting->document];
    const Stretch *stretch = &inverter->stretches.items[logged->first_stretch];
    const Stretch *end =
        inverter->stretches.items + (posting->document + 1 < inverter->documents.count
                                         ? logged[1].first_stretch
                                         : inverter->stretches.count);
    ByteReader in =
        reader_of((Bytes){positions_of(posting, inverter->log.data), posting->position_bytes});
    uint32_t position = read_varint32(&in);
    for (uint32_t left = posting->tf; left > 0;) {
        // A document of many rows has many stretches, so they are searched by halves.
        for (const Stretch *last = end - 1; stretch < last;) {
            const Stretch *middle = stretch + (last - stretch) / 2;
            if (middle->end <= position)
                stretch = middle + 1;
            else
                last = middle;
        }
        uint32_t tf = stretch + 1 == end ? left : 0;
        for (; tf < left && position < stretch->end; tf++)
            position += read_varint32(&in);
        postings_count_in_column(task, &inverter->writer.postings, stretch->column, tf);
        left -= tf;
    }
}

static void write_words(Task *task, const Transposition *work) {
    Inverter *inverter = work->inverter;
    SegmentWriter *writer = &inverter->writer;
    const Word *words = inverter->vocabulary.words.items;
    const uint8_t *log = inverter->log.data;
    const Posting *posting = work->postings;
    for (uint32_t ordinal = 0; ordinal < work->word_count && task_ok(task); ordinal++) {
        const Word *word = &words[work->order[ordinal]];
        Bytes spelling = word_bytes(word);
        bool is_visible = spelling.data[0] != HIDDEN_WORD_LEAD;
        __builtin_prefetch(&words[work->order[ordinal + PREFETCH_DISTANCE]]);
        postings_begin(&writer->postings);
        for (const Posting *end = posting + word->df; posting < end; posting++) {
            __builtin_prefetch(work->word_list_ends[posting[PREFETCH_DISTANCE].document], 1);
            if (inverter->settings.columns > 1)
                count_by_column(task, inverter, posting);
            if (inverter->settings.keeps.positions) {
                const uint8_t *ahead = positions_of(posting + PREFETCH_DISTANCE, log);
                __builtin_prefetch(ahead);
                __builtin_prefetch(ahead + PADDING - 1);
                stream_write_padded(task, writer->postings.positions,
                                    (Bytes){positions_of(posting, log), posting->position_bytes});
            }
            postings_add(task, &writer->postings, posting->document, posting->tf);
            if (is_visible)
                *work->word_list_ends[posting->document]++ = ordinal;
        }
        segment_writer_end_word(task, writer, spelling);
    }
}

static void write_documents(Task *task, const Transposition *work) {
    Inverter *inverter = work->inverter;
    ByteReader names = reader_of(buffer_bytes(&inverter->names));
    for (size_t i = 0; i < inverter->documents.count && task_ok(task); i++) {
        LoggedDocument *logged = &inverter->documents.items[i];
        Document *document = &logged->document;
        const uint32_t *word_list = (const uint32_t *)entries_of(inverter, logged);
        document->key = read_bytes(&names, document->key.size);
        document->layout = read_bytes(&names, document->layout.size);
        document->distinct_words = (uint32_t)(work->word_list_ends[i] - word_list);
        segment_writer_add_document(task, &inverter->writer, document,
                                    inverter->settings.keeps.word_lists ? word_list : NULL);
    }
}

// The postings go after the log, in memory that the next segment will use again.
static Posting *postings_room(Task *task, Inverter *inverter) {
    size_t count = inverter->entry_count, alignment = -inverter->log.size % sizeof(Posting);
    uint8_t *room = buffer_room(task, &inverter->log,
                                alignment + (count + PREFETCH_DISTANCE) * sizeof(Posting));
    if (!room)
        return NULL;
    Posting *postings = (Posting *)(room + alignment);
    memset(postings + count, 0, PREFETCH_DISTANCE * sizeof *postings);
    return postings;
}

bool inverter_write_segment(Task *task, Inverter *inverter) {
    size_t word_count = inverter->vocabulary.words.count - 1, documents = inverter->documents.count;
    Transposition work = {
        .inverter = inverter,
        .word_count = word_count,
        .order = allocate(task, word_count + PREFETCH_DISTANCE, sizeof *work.order),
        .postings = postings_room(task, inverter),
        .word_list_ends = allocate(task, documents, sizeof *work.word_list_ends),
    };
    if (task_ok(task) && list_lengths(task, inverter) &&
        words_sort(task, &inverter->vocabulary, work.order, (SortItem *)work.postings)) {
        sort_postings(task, &work);
        write_words(task, &work);
        write_documents(task, &work);
        segment_writer_finish(task, &inverter->writer);
    }
    free(work.order);
    free(work.word_list_ends);
    return task_ok(task);
}
