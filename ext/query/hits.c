#include "query/hits.h"

#include "base/sort.h"

// Which of a term's occurrences are hits already. Any number of NEARs may name the same term.
typedef struct {
    bool *is_hit;
    size_t count;
} TermMarks;

typedef struct {
    const Query *query;
    MarkedText *marked;
    Numbers *positions; // of each atom
    Numbers prefix_sizes;
    bool *is_visited; // for each node
    TermMarks *marks; // for each term
    uint32_t value_offset, position;
    const Term *term; // the one being looked for
    Numbers starts[2];
} Finder;

static void note_atom(Task *task, Finder *finder, const StringSet *set, Bytes spelling) {
    uint32_t number = string_set_find(set, spelling);
    if (number != NOT_IN_SET)
        ARRAY_PUSH(task, &finder->positions[2 * number + (set == &finder->query->prefixes)],
                   finder->position);
}

static bool take_words(Task *task, void *context, const TokenBatch *batch) {
    Finder *finder = context;
    const Numbers *sizes = &finder->prefix_sizes;
    for (size_t token = 0; token < batch->count; token++, finder->position++) {
        Bytes form = batch_word(batch, batch->forms, token);
        ARRAY_PUSH(task, &finder->marked->words,
                   (Span){finder->value_offset + batch->offset[token], batch->length[token]});
        note_atom(task, finder, &finder->query->words, batch_word(batch, &batch->words, token));
        for (size_t i = 0; i < sizes->count && sizes->items[i] <= form.size; i++)
            note_atom(task, finder, &finder->query->prefixes,
                      bytes_slice(form, 0, sizes->items[i]));
    }
    return task_ok(task);
}

static void read_words(Task *task, Finder *finder, Analyzer *analyzer, TextOfValues text) {
    const StringList *prefixes = &finder->query->prefixes.members;
    for (size_t i = 0; i < string_count(prefixes); i++)
        ARRAY_PUSH(task, &finder->prefix_sizes, (uint32_t)string_at(prefixes, i).size);
    numbers_sort_distinct(&finder->prefix_sizes);
    for (size_t i = 0; i < text.value_count && task_ok(task); i++, finder->position++) {
        Value value = text.values[i];
        ARRAY_PUSH(task, &finder->marked->layout.starts, finder->position);
        ARRAY_PUSH(task, &finder->marked->layout.columns, value.column);
        finder->value_offset = value.offset;
        analyzer_run(task, analyzer,
                     bytes_slice(text.text, value.offset, (size_t)value.offset + value.size),
                     TEXT_OF_DOCUMENT, (TokenSink){take_words, finder});
    }
}

static const Numbers *slot_positions(Task *task, void *context, size_t slot) {
    (void)task;
    const Finder *finder = context;
    return &finder->positions[finder->query->slots.items[finder->term->first_slot + slot].atom];
}

static Occurrences find_term(Task *task, Finder *finder, const Node *node, Numbers *starts) {
    const Layout *layout = &finder->marked->layout;
    Term term = finder->query->terms.items[node->number];
    if (layout->columns.items[0] == ANY_COLUMN)
        term.column = ANY_COLUMN;
    finder->term = &term;
    Occurrences found = term_occurrences(task, finder->query, &term,
                                         (PositionSource){slot_positions, finder}, layout, starts);
    finder->term = NULL;
    return found;
}

// Makes hits of a term's occurrences: all of them or, given `others`, those within `distance`.
static void add_hits(Task *task, Finder *finder, uint32_t term, Occurrences own,
                     const Occurrences *others, uint32_t distance) {
    const Layout *layout = &finder->marked->layout;
    TermMarks *marks = &finder->marks[term];
    if (!marks->is_hit)
        marks->is_hit = allocate(task, own.starts->count, sizeof(bool));
    for (size_t i = 0;
         marks->count < own.starts->count && i < own.starts->count && task_tick(task, i); i++) {
        if (marks->is_hit[i] || (others && !occurrence_is_near(own, i, *others, distance, layout)))
            continue;
        uint32_t start = own.starts->items[i];
        uint32_t word = start - (uint32_t)layout_value_at(layout, start);
        ARRAY_PUSH(task, &finder->marked->term_hits, (TermHit){word, word + own.span - 1, term});
        marks->is_hit[i] = true;
        marks->count++;
    }
}

static void visit_near(Task *task, Finder *finder, const Node *node) {
    const Node *terms[2];
    Occurrences found[2];
    for (size_t side = 0; side < 2; side++) {
        terms[side] = query_child(finder->query, node, side);
        found[side] = find_term(task, finder, terms[side], &finder->starts[side]);
    }
    for (size_t side = 0; side < 2 && found[1 - side].starts->count > 0; side++)
        add_hits(task, finder, terms[side]->number, found[side], &found[1 - side], node->number);
}

static void visit(Task *task, Finder *finder, const Node *node) {
    bool *is_visited = &finder->is_visited[node - finder->query->nodes.items];
    if (*is_visited || node->kind == NODE_NOT || !task_poll(task))
        return;
    *is_visited = true;
    if (node->kind == NODE_NEAR) {
        visit_near(task, finder, node);
    } else if (node->kind == NODE_TERM) {
        add_hits(task, finder, node->number, find_term(task, finder, node, &finder->starts[0]),
                 NULL, 0);
    } else {
        for (size_t i = 0; i < node->child_count; i++)
            visit(task, finder, query_child(finder->query, node, i));
    }
}

static int compare_term_hits(const void *a, const void *b) {
    uint32_t left = ((const TermHit *)a)->first_word, right = ((const TermHit *)b)->first_word;
    return (left > right) - (left < right);
}

// Under an FTS5 tokenizer, such as trigram, different words can share bytes.
static void join_overlaps(Task *task, MarkedText *marked) {
    const Numbers *value_starts = &marked->layout.starts;
    SORT(task, &marked->term_hits, compare_term_hits);
    for (size_t i = 0, value = 0; i < marked->term_hits.count && task_tick(task, i); i++) {
        TermHit next = marked->term_hits.items[i];
        Span first = marked->words.items[next.first_word],
             last = marked->words.items[next.last_word];
        uint32_t end = MAX(first.offset + first.length, last.offset + last.length);
        Hit *open = marked->hits.count ? &marked->hits.items[marked->hits.count - 1] : NULL;
        if (open && (next.first_word <= open->last_word || first.offset < open->end)) {
            open->last_word = MAX(open->last_word, next.last_word);
            open->end = MAX(open->end, end);
            open->term_hit_count++;
            continue;
        }
        while (value + 1 < value_starts->count &&
               value_starts->items[value + 1] <= next.first_word + value + 1)
            value++;
        ARRAY_PUSH(task, &marked->hits,
                   (Hit){next.first_word, next.last_word, next.first_word + (uint32_t)value,
                         first.offset, end, i, 1});
    }
}

bool hits_find(Task *task, Analyzer *analyzer, const Query *query, TextOfValues text,
               MarkedText *marked) {
    marked->text = text.text;
    marked->words.count = marked->term_hits.count = marked->hits.count = 0;
    marked->layout.starts.count = marked->layout.columns.count = 0;
    Finder finder = {.query = query,
                     .marked = marked,
                     .positions = allocate(task, query_atom_count(query), sizeof(Numbers)),
                     .is_visited = allocate(task, query->nodes.count, sizeof(bool)),
                     .marks = allocate(task, query->terms.count, sizeof(TermMarks))};
    read_words(task, &finder, analyzer, text);
    if (task_ok(task) && query->root != NO_NODE && marked->words.count > 0)
        visit(task, &finder, &query->nodes.items[query->root]);
    join_overlaps(task, marked);
    for (size_t i = 0; finder.positions && i < query_atom_count(query); i++)
        ARRAY_FREE(&finder.positions[i]);
    for (size_t i = 0; finder.marks && i < query->terms.count; i++)
        free(finder.marks[i].is_hit);
    free(finder.marks);
    free(finder.positions);
    free(finder.is_visited);
    ARRAY_FREE(&finder.prefix_sizes);
    ARRAY_FREE(&finder.starts[0]);
    ARRAY_FREE(&finder.starts[1]);
    return task_ok(task);
}

void marked_text_free(MarkedText *marked) {
    ARRAY_FREE(&marked->words);
    ARRAY_FREE(&marked->term_hits);
    ARRAY_FREE(&marked->hits);
    layout_free(&marked->layout);
}
