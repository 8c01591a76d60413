#include "query/proximity.h"

// The positions may be the starts themselves: what is overwritten lies below what is wanted.
static void keep_followed(Task *task, Numbers *starts, const Numbers *positions,
                          uint32_t from_start) {
    size_t kept = 0;
    for (size_t i = 0, at = 0; i < starts->count && at < positions->count && task_tick(task, i);
         i++) {
        uint32_t wanted = starts->items[i] + from_start;
        at = first_at_least(positions->items, at, positions->count, wanted);
        if (at < positions->count && positions->items[at] == wanted)
            starts->items[kept++] = starts->items[i];
    }
    starts->count = kept;
}

static void keep_within_a_value(Task *task, Numbers *starts, const Term *term,
                                const Layout *layout) {
    size_t kept = 0;
    for (size_t i = 0; i < starts->count && task_tick(task, i); i++) {
        size_t value = layout_value_at(layout, starts->items[i]);
        if (value == layout_value_at(layout, starts->items[i] + term->span - 1) &&
            (term->column == ANY_COLUMN || term->column == layout->columns.items[value]))
            starts->items[kept++] = starts->items[i];
    }
    starts->count = kept;
}

// The last slot at which the first `done` come again, touching or overlapping themselves; or 0.
static size_t furthest_echo(const Slot *slots, size_t count, size_t done) {
    size_t slot = MIN(done, count - done);
    while (slot > 0 && slots[slot].echo < done)
        slot--;
    return slot;
}

// A slot at a time, "a a a ..." would cost its length times the text's. But where a phrase repeats
// its opening, the starts found so far stand for all of that repeat, and so the steps double.
static void keep_phrases(Task *task, const Slot *slots, size_t count, PositionSource positions,
                         Numbers *starts) {
    for (size_t done = 1; done < count && starts->count > 0;) {
        if (starts->count > 1024 && !task_poll(task))
            break;
        size_t echo = starts->count > done ? furthest_echo(slots, count, done) : 0;
        if (echo > 0)
            keep_followed(task, starts, starts, slots[echo].from_start);
        else
            keep_followed(task, starts, positions.of_slot(task, positions.context, done),
                          slots[done].from_start);
        done += MAX(echo, 1);
    }
}

Occurrences term_occurrences(Task *task, const Query *query, const Term *term,
                             PositionSource positions, const Layout *layout, Numbers *scratch) {
    const Numbers *first = positions.of_slot(task, positions.context, 0);
    if (term->slot_count == 1 && term->column == ANY_COLUMN)
        return (Occurrences){first, term->span};
    scratch->count = 0;
    if (first->count > 0 && task_ok(task) && ARRAY_RESERVE(task, scratch, first->count)) {
        memcpy(scratch->items, first->items, first->count * sizeof *first->items);
        scratch->count = first->count;
        keep_phrases(task, &query->slots.items[term->first_slot], term->slot_count, positions,
                     scratch);
        if (term_needs_layout(term))
            keep_within_a_value(task, scratch, term, layout);
    }
    return (Occurrences){scratch, term->span};
}

bool occurrence_is_near(Occurrences own, size_t index, Occurrences others, uint32_t distance,
                        const Layout *layout) {
    const uint32_t *starts = others.starts->items;
    size_t count = others.starts->count;
    uint32_t start = own.starts->items[index], end = start + own.span;
    size_t value = layout_value_at(layout, start);
    size_t after = first_at_least(starts, 0, count, end);
    if (after < count && starts[after] - end <= distance &&
        layout_value_at(layout, starts[after]) == value)
        return true;
    size_t before =
        start < others.span ? 0 : first_at_least(starts, 0, count, start - others.span + 1);
    return before > 0 && start - (starts[before - 1] + others.span) <= distance &&
           layout_value_at(layout, starts[before - 1]) == value;
}
