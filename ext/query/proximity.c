#include "query/proximity.h"

// Keeps the starts that have one of `positions` exactly `from_start` after them. `positions` may be
// `starts` itself, because the loop writes only behind where it reads.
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

// The last slot, up to slot `done`, at which the phrase repeats its first `done` slots; or 0.
static size_t furthest_repeat(const Slot *slots, size_t count, size_t done) {
    size_t slot = MIN(done, count - done);
    while (slot > 0 && slots[slot].repeat < done)
        slot--;
    return slot;
}

// Keeps the starts at which the whole phrase occurs. Checked a slot at a time, "a a a ..." would
// cost its length times the text's. But `starts` lists where the first `done` slots occur, so if
// the phrase repeats those, one pass over `starts` checks the whole repeat, and `done` can double.
static void keep_phrases(Task *task, const Slot *slots, size_t count, PositionSource positions,
                         Numbers *starts) {
    for (size_t done = 1; done < count && starts->count > 0;) {
        if (starts->count > 1024 && !task_poll(task))
            break;
        size_t repeat = starts->count > done ? furthest_repeat(slots, count, done) : 0;
        if (repeat > 0)
            keep_followed(task, starts, starts, slots[repeat].from_start);
        else
            keep_followed(task, starts, positions.of_slot(task, positions.context, done),
                          slots[done].from_start);
        done += MAX(repeat, 1);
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
