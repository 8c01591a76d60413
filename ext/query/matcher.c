#include "query/matcher.h"

static uint32_t seek_all(Matcher *matcher, Match *match, uint32_t target) {
    target = match_seek(matcher, match->children[0], target);
    for (size_t i = 1, turn = 0; i < match->child_count; turn++) {
        if (target >= matcher->end)
            return NO_MORE_DOCUMENTS;
        uint32_t found = match_seek(matcher, match->children[i], target);
        if (!task_tick(matcher->task, turn))
            return NO_MORE_DOCUMENTS;
        i = found == target ? i + 1 : 1;
        target = match_seek(matcher, match->children[0], found);
    }
    return target;
}

static uint32_t seek_any(Matcher *matcher, Match *match, uint32_t target) {
    Heap *heap = &match->by_document;
    while (heap->count > 0) {
        Match *first = heap->items[0];
        if (first->queued >= (int32_t)target && first->queued == first->document)
            return (uint32_t)first->document;
        first->queued = (int32_t)match_seek(matcher, first, target);
        heap_update_top(heap, first->queued != NO_MORE_DOCUMENTS, match_precedes);
    }
    return NO_MORE_DOCUMENTS;
}

static uint32_t seek_live(const Matcher *matcher, uint32_t target) {
    for (size_t hint = 0; member_has_deleted(matcher->member, target, &hint);)
        target++;
    return target < matcher->member->segment->summary.documents ? target : NO_MORE_DOCUMENTS;
}

uint32_t match_advance(Matcher *matcher, Match *match, uint32_t target) {
    return match->node->kind == NODE_OR    ? seek_any(matcher, match, target)
           : match->node->kind == NODE_NOT ? seek_live(matcher, target)
                                           : seek_all(matcher, match, target);
}

// NULL on failure.
static const Layout *layout_of(Matcher *matcher, uint32_t document) {
    if (matcher->layout_document != document) {
        layout_decode(matcher->task, &matcher->layout,
                      document_layout(matcher->task, &matcher->documents, document));
        matcher->layout_document = document;
    }
    return task_ok(matcher->task) ? &matcher->layout : NULL;
}

static const Numbers *slot_positions(Task *task, void *match, size_t slot) {
    return atom_positions(task, ((Match *)match)->slots[slot]->atom);
}

// Finds a term's occurrences in its document, and returns whether there are any. They may be kept
// in `matcher->starts[side]`, so the two terms of a NEAR pass different sides.
static bool find_occurrences(Matcher *matcher, Match *match, size_t side, Occurrences *found) {
    const Term *term = match_term(matcher, match);
    const Layout *layout =
        term_needs_layout(term) ? layout_of(matcher, (uint32_t)match->document) : NULL;
    if (!task_ok(matcher->task))
        return false;
    *found =
        term_occurrences(matcher->task, matcher->scoring->query, term,
                         (PositionSource){slot_positions, match}, layout, &matcher->starts[side]);
    return task_ok(matcher->task) && found->starts->count > 0;
}

static bool count_term(Matcher *matcher, const Match *match, double strength) {
    return ARRAY_PUSH(matcher->task, &matcher->counts, (TermCount){match->node->number, strength});
}

static double strength_by_column(Matcher *matcher, uint32_t document, const Numbers *starts) {
    const Segment *segment = matcher->member->segment;
    const Layout *layout = layout_of(matcher, document);
    uint32_t columns = segment->summary.columns;
    if (!matcher->column_tfs)
        matcher->column_tfs = allocate(matcher->task, columns, sizeof *matcher->column_tfs);
    if (!layout || !matcher->column_tfs)
        return 0;
    for (size_t i = 0; i < starts->count; i++) {
        uint32_t column = layout->columns.items[layout_value_at(layout, starts->items[i])];
        if (column < columns)
            matcher->column_tfs[column]++;
    }
    double strength = 0;
    for (uint32_t column = 0; column < columns; matcher->column_tfs[column++] = 0)
        strength += column_strength(matcher->task, matcher->scoring->scale, segment, document,
                                    column, matcher->column_tfs[column]);
    return strength;
}

static bool count_occurrences(Matcher *matcher, const Match *match, const Numbers *starts) {
    const Segment *segment = matcher->member->segment;
    Scale scale = matcher->scoring->scale;
    uint32_t document = (uint32_t)match->document;
    return !matcher->wants_counts ||
           count_term(matcher, match,
                      scale_is_simple(scale, segment)
                          ? bm25_strength(scale.columns[0], (uint32_t)starts->count,
                                          document_total(matcher->task, segment, document))
                          : strength_by_column(matcher, document, starts));
}

static bool confirm_term(Matcher *matcher, Match *match) {
    const Term *term = match_term(matcher, match);
    if (term->slot_count == 1 && term->column == ANY_COLUMN)
        return !matcher->wants_counts ||
               count_term(matcher, match, atom_strength(matcher->task, match->atom));
    Occurrences found;
    return find_occurrences(matcher, match, 0, &found) &&
           count_occurrences(matcher, match, found.starts);
}

static bool confirm_near(Matcher *matcher, const Match *match) {
    Match *rarer = match->children[0], *other = match->children[1];
    Occurrences own, others;
    if (!find_occurrences(matcher, rarer, 0, &own) || !find_occurrences(matcher, other, 1, &others))
        return false;
    const Layout *layout = layout_of(matcher, (uint32_t)match->document);
    for (size_t i = 0; layout && i < own.starts->count && task_tick(matcher->task, i); i++)
        if (occurrence_is_near(own, i, others, match->node->number, layout))
            return count_occurrences(matcher, rarer, own.starts) &&
                   count_occurrences(matcher, other, others.starts);
    return false;
}

static bool confirm_all(Matcher *matcher, const Match *match) {
    size_t counted = matcher->counts.count;
    for (size_t i = 0; i < match->child_count; i++) {
        if (!match_confirm(matcher, match->children[i])) {
            matcher->counts.count = counted;
            return false;
        }
    }
    return true;
}

static bool matches(Matcher *matcher, Match *match, int32_t document) {
    return match_seek(matcher, match, (uint32_t)document) == (uint32_t)document &&
           match_confirm(matcher, match);
}

// Confirms an OR's children from index `at` of its heap down. One that is past the OR's document
// has only such children below it, so the descent stops there.
static bool confirm_any(Matcher *matcher, const Match *match, size_t at) {
    Match *child = at < match->by_document.count ? match->by_document.items[at] : NULL;
    if (!child || child->queued != match->document)
        return false;
    bool any = child->document == match->document && match_confirm(matcher, child);
    for (size_t below = 2 * at + 1; below <= 2 * at + 2 && (matcher->wants_counts || !any); below++)
        any |= confirm_any(matcher, match, below);
    return any;
}

static bool confirm_absent(Matcher *matcher, const Match *match) {
    bool wanted_counts = matcher->wants_counts;
    matcher->wants_counts = false;
    bool is_present = matches(matcher, match->children[0], match->document);
    matcher->wants_counts = wanted_counts;
    return !is_present;
}

bool match_confirm(Matcher *matcher, Match *match) {
    switch (match->node->kind) {
    case NODE_TERM:
        return confirm_term(matcher, match);
    case NODE_NEAR:
        return confirm_near(matcher, match);
    case NODE_AND:
        return confirm_all(matcher, match);
    case NODE_OR:
        return confirm_any(matcher, match, 0);
    default:
        return confirm_absent(matcher, match);
    }
}
