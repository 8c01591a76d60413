// Turns the inverter's log into a segment.
#include "invert/inverter.h"
#include "invert/word_sort.h"

enum { PREFETCH_DISTANCE = 16 };

_Static_assert(sizeof(Posting) >= sizeof(SortItem), "the postings' room serves the sort first");

// What each posting needs of its document, kept small so as to stay in cache.
typedef struct {
    // Once a document's entries are sorted, its words' ordinals overwrite them in the log.
    uint32_t word_list_end; // an offset in the log
    uint32_t first_stretch;
} DocumentState;

typedef struct {
    Inverter *inverter;
    size_t word_count; // without word 0
    uint32_t *order;   // word numbers, by spelling
    Posting *postings;
    DocumentState *documents; // and one more, for where the last one's stretches end
    Numbers spilled_word_list;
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
        work->documents[document] =
            (DocumentState){(uint32_t)logged->log_offset, logged->first_stretch};
    }
    work->documents[inverter->documents.count].first_stretch = (uint32_t)inverter->stretches.count;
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

// The stretch that holds a position, from `first` to `last`. A document of many rows has many.
static const Stretch *stretch_at(const Stretch *first, const Stretch *last, uint32_t position) {
    while (first < last) {
        const Stretch *middle = first + (last - first) / 2;
        if (middle->end <= position)
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

static void count_by_column(Task *task, const Transposition *work, const Posting *posting) {
    Inverter *inverter = work->inverter;
    const DocumentState *document = &work->documents[posting->document];
    const Stretch *stretch = &inverter->stretches.items[document->first_stretch];
    const Stretch *last = &inverter->stretches.items[document[1].first_stretch - 1];
    ByteReader in =
        reader_of((Bytes){positions_of(posting, inverter->log.data), posting->position_bytes});
    uint32_t position = read_varint32(&in);
    for (uint32_t left = posting->tf; left > 0;) {
        stretch = stretch_at(stretch, last, position);
        uint32_t tf = stretch == last ? left : 0;
        for (; tf < left && position < stretch->end; tf++)
            position += read_varint32(&in);
        postings_count_in_column(task, &inverter->writer.postings, stretch->column, tf);
        left -= tf;
    }
}

static bool is_visible(Bytes word) {
    return word.data[0] != HIDDEN_WORD_LEAD;
}

static void write_logged_postings(Task *task, const Transposition *work, const Posting *posting,
                                  const Word *word) {
    Inverter *inverter = work->inverter;
    PostingsWriter *out = &inverter->writer.postings;
    uint8_t *log = inverter->log.data;
    uint32_t ordinal = inverter->writer.dictionary.words;
    bool is_listed = is_visible(word_bytes(word));
    for (const Posting *end = posting + word->df; posting < end; posting++) {
        const DocumentState *ahead = &work->documents[posting[PREFETCH_DISTANCE].document];
        const uint8_t *positions_ahead = positions_of(posting + PREFETCH_DISTANCE, log);
        __builtin_prefetch(log + ahead->word_list_end, 1);
        __builtin_prefetch(positions_ahead);
        __builtin_prefetch(positions_ahead + PADDING - 1);
        if (inverter->settings.columns > 1) {
            __builtin_prefetch(&inverter->stretches.items[ahead->first_stretch]);
            count_by_column(task, work, posting);
        }
        if (inverter->settings.keeps.positions)
            stream_write_padded(task, out->positions,
                                (Bytes){positions_of(posting, log), posting->position_bytes});
        postings_add(task, out, posting->document, posting->tf);
        if (is_listed) {
            DocumentState *document = &work->documents[posting->document];
            *(uint32_t *)(log + document->word_list_end) = ordinal;
            document->word_list_end += sizeof ordinal;
        }
    }
}

// Adds the spilled document's posting for a word, if it has one. It is the segment's last document.
// The empty word is only passed over.
static void write_spilled_posting(Task *task, Transposition *work, Bytes word) {
    Inverter *inverter = work->inverter;
    PostingsWriter *out = &inverter->writer.postings;
    uint32_t tf = 0, previous = 0, stretch = inverter->first_stretch;
    for (SpilledRun *run; (run = spill_top(&inverter->spill)) && bytes_equal(run->word, word);
         spill_advance(&inverter->spill)) {
        uint32_t count = read_varint32(&run->rest), position = run->first_position;
        tf += count;
        for (uint32_t i = 0; inverter->logs_positions && i < count; i++, previous = position) {
            position += read_varint32(&run->rest);
            if (word.size > 0 && inverter->settings.keeps.positions) {
                buffer_append_varint(task, &out->positions->pending, position - previous);
                stream_send(task, out->positions);
            }
            if (word.size > 0 && inverter->settings.columns > 1) {
                const Stretch *all = inverter->stretches.items;
                stretch = (uint32_t)(stretch_at(all + stretch, all + inverter->stretches.count - 1,
                                                position) -
                                     all);
                postings_count_in_column(task, out, all[stretch].column, 1);
            }
        }
    }
    if (tf == 0 || word.size == 0)
        return;
    postings_add(task, out, (uint32_t)inverter->documents.count - 1, tf);
    if (is_visible(word))
        ARRAY_PUSH(task, &work->spilled_word_list, inverter->writer.dictionary.words);
}

// Merges the vocabulary's words with the spill's.
static void write_words(Task *task, Transposition *work) {
    SegmentWriter *writer = &work->inverter->writer;
    const Word *words = work->inverter->vocabulary.words.items;
    const Posting *postings = work->postings;
    for (size_t next = 0; task_ok(task);) {
        const Word *word = next < work->word_count ? &words[work->order[next]] : NULL;
        const SpilledRun *run = spill_top(&work->inverter->spill);
        if (!word && !run)
            break;
        bool is_logged = word && (!run || bytes_compare(word_bytes(word), run->word) <= 0);
        Bytes spelling = is_logged ? word_bytes(word) : run->word;
        postings_begin(&writer->postings);
        if (is_logged) {
            __builtin_prefetch(&words[work->order[next++ + PREFETCH_DISTANCE]]);
            write_logged_postings(task, work, postings, word);
            postings += word->df;
        }
        if (run)
            write_spilled_posting(task, work, spelling);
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
        document->distinct_words =
            (uint32_t)((work->documents[i].word_list_end - logged->log_offset) / sizeof *word_list);
        if (i + 1 == inverter->documents.count && inverter->spill.runs.count > 0) {
            word_list = work->spilled_word_list.items;
            document->distinct_words = (uint32_t)work->spilled_word_list.count;
        }
        segment_writer_add_document(task, &inverter->writer, document, word_list);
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
        .documents = allocate(task, documents + 1, sizeof *work.documents),
    };
    for (uint32_t i = 0; work.order && i < word_count; i++)
        work.order[i] = i + 1;
    if (task_ok(task) && list_lengths(task, inverter) &&
        spill_start_reading(task, &inverter->spill) &&
        words_sort(task, &inverter->vocabulary, work.order, word_count,
                   (SortItem *)work.postings)) {
        sort_postings(task, &work);
        write_words(task, &work);
        write_documents(task, &work);
        segment_writer_finish(task, &inverter->writer);
    }
    free(work.order);
    free(work.documents);
    ARRAY_FREE(&work.spilled_word_list);
    return task_ok(task);
}
