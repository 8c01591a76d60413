#include "syntax/readings.h"

#include "text/utf8.h"

// Each such word costs a walk through every dictionary, and a reading for each place to split it.
enum { MAX_EDITED_CHARACTERS = 1024 };

#define AS_TYPED 1.0F
#define NO_EDIT 0.5F // completions and synonyms
#define ONE_EDIT 0.25F

typedef struct {
    Task *task;
    Reader *reader;
    WordRange typed;
    Scope scope;
} Reading;

static const Reach COMPLETED = {.completes = true, .completes_stop_words = true};

static void append_range(const Reading *reading, WordRange range) {
    for (uint32_t word = range.first; word < range.end; word++)
        ARRAY_PUSH(reading->task, &reading->reader->row, word);
}

static void set_row(const Reading *reading, uint32_t end) {
    reading->reader->row.count = 0;
    append_range(reading, (WordRange){reading->typed.first, end});
}

// Pushes the reader's row as a reading.
static MadeTerm add_row(const Reading *reading, Reach reach, float weight) {
    Reader *reader = reading->reader;
    MadeTerm made = term_make(reading->task, &reader->terms, &reader->row, reach, reading->scope);
    tree_push_weighted(&reader->tree, tree_term(&reader->tree, made.term, false), weight);
    return made;
}

// Ends the row with the term's words from `rest` on, pushes it, and takes those off again.
static void add_rewritten(const Reading *reading, uint32_t rest, float weight) {
    Reader *reader = reading->reader;
    size_t count = reader->row.count;
    append_range(reading, (WordRange){rest, reading->typed.end});
    reader->added_words += reader->row.count;
    if (allow_added_words(reading->task, reader->added_words))
        add_row(reading, (Reach){.completes = true}, weight);
    reader->row.count = count;
}

static size_t first_rewrite_from(const Rewrites *rewrites, uint32_t word) {
    size_t low = 0;
    for (size_t high = rewrites->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (rewrites->items[middle].from.first < word)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Adds each way to put synonyms in place of the words from `rest` on. The row has those before. The
// limit on added words keeps the depth under 500.
static void add_synonyms(const Reading *reading, uint32_t rest) {
    Reader *reader = reading->reader;
    const Rewrites *synonyms = &reader->synonyms;
    size_t count = reader->row.count;
    for (size_t i = first_rewrite_from(synonyms, rest);
         i < synonyms->count && synonyms->items[i].from.first < reading->typed.end &&
         task_ok(reading->task);
         i++) {
        Rewrite synonym = synonyms->items[i];
        append_range(reading, (WordRange){rest, synonym.from.first});
        append_range(reading, synonym.to);
        add_rewritten(reading, synonym.from.end, NO_EDIT);
        add_synonyms(reading, synonym.from.end);
        reader->row.count = count;
    }
}

static void append_form(const Reading *reading, Bytes written) {
    Reader *reader = reading->reader;
    uint32_t word = typed_words_add_form(reading->task, &reader->words, ROLE_FORM, written);
    ARRAY_PUSH(reading->task, &reader->row, word);
}

static void add_splits(const Reading *reading, uint32_t word) {
    Buffer *written = &reading->reader->written; // a copy, since adding a word moves the others
    buffer_set(reading->task, written, typed_as_written(&reading->reader->words, word));
    for (size_t at = 1; at < written->size && task_ok(reading->task); at++) {
        if (utf8_is_continuation(written->data[at]))
            continue;
        set_row(reading, word);
        append_form(reading, bytes_slice(buffer_bytes(written), 0, at));
        append_form(reading, bytes_from(buffer_bytes(written), at));
        add_rewritten(reading, word + 1, ONE_EDIT);
    }
}

// Joins a word to the one before it. Either may belong to a neighbouring term.
static void add_join(const Reading *reading, uint32_t second) {
    Reader *reader = reading->reader;
    const TypedWords *words = &reader->words;
    if (second == reader->typed_count || !words->list.items[second].is_tied_to_previous)
        return;
    size_t before = editable_length(words, second - 1), after = editable_length(words, second);
    if (before == 0 || after == 0 || edits_allowed(before + after) == 0)
        return;
    buffer_set(reading->task, &reader->written, typed_as_written(words, second - 1));
    buffer_append(reading->task, &reader->written, typed_as_written(words, second));
    set_row(reading, second - 1);
    append_form(reading, buffer_bytes(&reader->written));
    add_rewritten(reading, second + 1, ONE_EDIT);
}

static void add_typos(const Reading *reading) {
    Reader *reader = reading->reader;
    const TypedWords *words = &reader->words;
    unsigned most = 0;
    for (uint32_t word = reading->typed.first; word < reading->typed.end; word++) {
        size_t length = editable_length(words, word);
        add_join(reading, word);
        if (edits_allowed(length) == 0 || words->list.items[word].role == ROLE_STOP_WORD)
            continue;
        most = MAX(most, edits_allowed(length));
        reader->edited_characters += length;
        if (reader->edited_characters > MAX_EDITED_CHARACTERS)
            task_fail(reading->task, SQLITE_TOOBIG,
                      "the query is too long for typos=1: its words of 4 characters or more have "
                      "over 1,024 together");
        if (words->rules->has_positions)
            add_splits(reading, word);
    }
    add_join(reading, reading->typed.end);
    set_row(reading, reading->typed.end);
    for (unsigned edits = 1; edits <= most; edits++)
        add_row(reading, (Reach){.completes = true, .edits = edits}, ONE_EDIT / (float)edits);
}

static bool touches_next(const TypedWords *words, uint32_t word) {
    return words->list.items[word].end == words->list.items[word + 1].offset;
}

// A dictionary does not recognise half a word, and may split it. So a prefix is also read together
// with the words that touch it.
static void add_longer_prefixes(const Reading *reading) {
    enum { MOST_PIECES = 8 };
    TypedWords *words = &reading->reader->words;
    Buffer *written = &reading->reader->written;
    uint32_t end = reading->typed.end;
    if (!words->rules->splits_by_dictionary || !words->list.items[end - 1].has_star)
        return;
    for (uint32_t first = end - 1; first-- > reading->typed.first && end - first <= MOST_PIECES &&
                                   touches_next(words, first);) {
        written->size = 0;
        for (uint32_t word = first; word < end; word++)
            buffer_append(reading->task, written, typed_as_written(words, word));
        set_row(reading, first);
        append_form(reading, buffer_bytes(written));
        if (!task_ok(reading->task))
            return;
        words->list.items[typed_count(words) - 1].has_star = true;
        add_row(reading, COMPLETED, NO_EDIT);
    }
}

static bool may_be_completed(const Reading *reading) {
    const TypedWords *words = &reading->reader->words;
    for (uint32_t word = reading->typed.first; word < reading->typed.end; word++)
        if (words->list.items[word].has_star || typed_word_ends_in_hangul(words, word))
            return true;
    return false;
}

static bool is_void(MadeTerm made) {
    return made.term == NOT_IN_SET || made.has_only_bare_stop_words;
}

uint32_t readings_make(Reader *reader, WordRange typed, Surroundings surroundings) {
    Task *task = reader->tree.task;
    const QueryRules *rules = reader->words.rules;
    const Reading reading = {task, reader, typed, surroundings.scope};
    size_t base = tree_begin_group(&reader->tree);
    set_row(&reading, typed.end);
    MadeTerm widest = add_row(&reading, (Reach){0}, AS_TYPED);
    if (may_be_completed(&reading)) {
        if (typed.end - typed.first > 1)
            add_row(&reading, (Reach){.completes = true}, NO_EDIT);
        widest = add_row(&reading, COMPLETED, NO_EDIT);
        add_longer_prefixes(&reading);
    }
    if (widest.term == NOT_IN_SET)
        return tree_readings(&reader->tree, base, false);
    bool may_be_stop_words = widest.has_only_bare_stop_words;
    // The index has no stop words, so it cannot tell whether a document has the one being typed.
    if (is_final_prefix(reader, typed) && !surroundings.is_excluded &&
        analyzer_starts_stop_word(task, rules->analyzer,
                                  typed_as_written(&reader->words, typed.end - 1))) {
        set_row(&reading, typed.end - 1);
        add_row(&reading, (Reach){0}, ONE_EDIT);
        add_row(&reading, (Reach){.completes = true}, ONE_EDIT);
        may_be_stop_words = is_void(add_row(&reading, COMPLETED, ONE_EDIT));
    }
    reader->row.count = 0;
    add_synonyms(&reading, typed.first);
    if (rules->forgives_typos && !surroundings.is_excluded)
        add_typos(&reading);
    return tree_readings(&reader->tree, base, may_be_stop_words);
}
