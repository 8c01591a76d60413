// Builds a matcher's tree from the query's.
#include "query/matcher.h"

static void match_free(Match *match) {
    if (!match)
        return;
    for (size_t i = 0; i < match->child_count; i++)
        match_free(match->children[i]);
    if (match->atom)
        atom_cursor_close(match->atom);
    free(match->atom);
    free(match->children);
    free(match->slots);
    free(match->by_document.items);
    free(match);
}

static Match *match_create(Task *task, const Node *node, size_t most_children) {
    Match *match = allocate(task, 1, sizeof *match);
    if (match)
        *match = (Match){.node = node,
                         .document = -1,
                         .queued = -1,
                         .children = node ? allocate(task, most_children, sizeof(Match *)) : NULL};
    return match;
}

static Match *become_atom(Matcher *matcher, Match *match, uint32_t atom) {
    Scoring *scoring = matcher->scoring;
    if (match)
        match->atom = allocate(matcher->task, 1, sizeof *match->atom);
    if (match && match->atom) {
        atom_cursor_open(match->atom, &scoring->atoms, matcher->member_number, atom,
                         scoring->scale);
        match->cost = atom_size(match->atom);
    }
    return match;
}

static void add_atoms(Matcher *matcher, Match *match) {
    Task *task = matcher->task;
    const Term *term = match_term(matcher, match);
    const Slot *slots = &matcher->scoring->query->slots.items[term->first_slot];
    match->slots = allocate(task, term->slot_count, sizeof(Match *));
    if (!match->slots)
        return;
    if (term->slot_count == 1) {
        match->slots[0] = become_atom(matcher, match, slots->atom);
        return;
    }
    Numbers atoms = {0};
    for (size_t i = 0; i < term->slot_count; i++)
        ARRAY_PUSH(task, &atoms, slots[i].atom);
    numbers_sort_distinct(&atoms);
    for (size_t i = 0; i < atoms.count && task_ok(task); i++)
        match->children[match->child_count++] =
            become_atom(matcher, match_create(task, NULL, 0), atoms.items[i]);
    for (size_t i = 0; i < term->slot_count && task_ok(task); i++)
        match->slots[i] =
            match->children[first_at_least(atoms.items, 0, atoms.count, slots[i].atom)];
    ARRAY_FREE(&atoms);
}

static int compare_costs(const void *a, const void *b) {
    uint64_t left = (*(Match *const *)a)->cost, right = (*(Match *const *)b)->cost;
    return (left > right) - (left < right);
}

// Sorts a node's children, so that an AND seeks its rarest first, and works out its cost.
static void order_children(Matcher *matcher, Match *match) {
    NodeKind kind = match->node->kind;
    qsort(match->children, match->child_count, sizeof(Match *), compare_costs);
    if (kind == NODE_NOT) {
        match->cost = NO_MORE_DOCUMENTS;
        return;
    }
    for (size_t i = 0; i < match->child_count; i++)
        match->cost += i == 0 || kind == NODE_OR ? match->children[i]->cost : 0;
    if (kind == NODE_OR)
        match->by_document.items = allocate(matcher->task, match->child_count, sizeof(void *));
    for (size_t i = 0; match->by_document.items && i < match->child_count; i++)
        heap_push(&match->by_document, match->children[i], match_precedes);
}

static Match *build(Matcher *matcher, const Node *node) {
    const Query *query = matcher->scoring->query;
    bool is_term = node->kind == NODE_TERM;
    Match *match =
        match_create(matcher->task, node,
                     is_term ? query->terms.items[node->number].slot_count : node->child_count);
    if (!match || !task_ok(matcher->task))
        return match;
    if (is_term)
        add_atoms(matcher, match);
    for (size_t i = 0; i < node->child_count && task_ok(matcher->task); i++)
        match->children[match->child_count++] = build(matcher, query_child(query, node, i));
    if (task_ok(matcher->task))
        order_children(matcher, match);
    return match;
}

bool matcher_open(Task *task, Matcher *matcher, Scoring *scoring, uint32_t member, uint32_t end) {
    *matcher = (Matcher){.task = task,
                         .scoring = scoring,
                         .member_number = member,
                         .member = scoring->atoms.scan.lanes[member].postings.member,
                         .end = end,
                         .wants_counts = scoring->is_wanted,
                         .layout_document = NO_MORE_DOCUMENTS};
    matcher->documents = document_reader(matcher->member->segment);
    matcher->root = build(matcher, &scoring->query->nodes.items[scoring->query->root]);
    return task_ok(task);
}

void matcher_close(Matcher *matcher) {
    match_free(matcher->root);
    document_reader_close(&matcher->documents);
    layout_free(&matcher->layout);
    ARRAY_FREE(&matcher->starts[0]);
    ARRAY_FREE(&matcher->starts[1]);
    ARRAY_FREE(&matcher->counts);
    free(matcher->column_tfs);
}
