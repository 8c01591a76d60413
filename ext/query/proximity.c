#include "query/proximity.h"

bool layout_decode(Task *task, Layout *layout, Bytes values) {
    layout->starts.count = layout->columns.count = 0;
    ByteReader in = reader_of(values.size ? values : (Bytes){(const uint8_t *)"\0", 2});
    for (uint64_t start = 0; reader_has_more(&in) && task_ok(task);) {
        ARRAY_PUSH(task, &layout->starts, (uint32_t)start);
        ARRAY_PUSH(task, &layout->columns, read_varint32(&in));
        start += (uint64_t)read_varint32(&in) + 1;
        if (in.failed || start > UINT32_MAX)
            task_corrupt(task, "a document's columns");
    }
    return task_ok(task);
}

void layout_free(Layout *layout) {
    ARRAY_FREE(&layout->starts);
    ARRAY_FREE(&layout->columns);
}

static void keep_followed(Numbers *starts, const Numbers *positions, uint32_t place) {
    size_t kept = 0;
    for (size_t i = 0, at = 0; i < starts->count && at < positions->count; i++) {
        uint32_t wanted = starts->items[i] + place;
        at = first_at_least(positions->items, at, positions->count, wanted);
        if (at < positions->count && positions->items[at] == wanted)
            starts->items[kept++] = starts->items[i];
    }
    starts->count = kept;
}

static void keep_within_a_value(Numbers *starts, const Term *term, const Layout *layout) {
    size_t kept = 0;
    for (size_t i = 0; i < starts->count; i++) {
        size_t value = layout_value_at(layout, starts->items[i]);
        if (value == layout_value_at(layout, starts->items[i] + term->span - 1) &&
            (term->column == ANY_COLUMN || term->column == layout->columns.items[value]))
            starts->items[kept++] = starts->items[i];
    }
    starts->count = kept;
}

bool term_occurrences(Task *task, const Query *query, const Term *term, PositionSource positions,
                      const Layout *layout, Numbers *starts) {
    const Numbers *first = positions.of_slot(task, positions.context, 0);
    starts->count = 0;
    if (first->count == 0 || !task_ok(task) || !ARRAY_RESERVE(task, starts, first->count))
        return task_ok(task);
    memcpy(starts->items, first->items, first->count * sizeof *first->items);
    starts->count = first->count;
    for (size_t slot = 1; slot < term->slot_count && starts->count > 0; slot++) {
        if (starts->count > 1024 && !task_poll(task))
            break;
        keep_followed(starts, positions.of_slot(task, positions.context, slot),
                      query->slots.items[term->first_slot + slot].place);
    }
    if (term_needs_layout(term))
        keep_within_a_value(starts, term, layout);
    return task_ok(task);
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
