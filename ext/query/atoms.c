#include "query/atoms.h"

static void add_prefix_size(Task *task, Numbers *sizes, uint32_t size) {
    size_t at = first_at_least(sizes->items, 0, sizes->count, size);
    if ((at == sizes->count || sizes->items[at] != size) && ARRAY_PUSH(task, sizes, size))
        numbers_sort(sizes->items, sizes->count);
}

void atom_add_part(Task *task, Atoms *atoms, PartKind kind, Bytes spelling, float weight) {
    uint32_t number = string_set_add(task, &atoms->spellings, spelling);
    if (number == atoms->atoms_by_spelling.count)
        ARRAY_PUSH(task, &atoms->atoms_by_spelling, (Numbers){0});
    ARRAY_PUSH(task, &atoms->draft, (AtomPart){kind, number, weight});
    atoms->kinds_by_initial[spelling.data[0]] |= (uint8_t)(1 << kind);
    if (kind == PART_PREFIX)
        add_prefix_size(task, &atoms->prefix_sizes, (uint32_t)spelling.size);
}

uint32_t atom_finish(Task *task, Atoms *atoms) {
    const AtomPart *parts = atoms->draft.items;
    size_t part_count = atoms->draft.count, next_number = atom_count(atoms);
    atoms->draft.count = 0;
    if (!task_ok(task))
        return NOT_IN_SET;
    uint32_t number = string_set_add(task, &atoms->part_lists,
                                     (Bytes){(const uint8_t *)parts, part_count * sizeof *parts});
    for (size_t i = 0; number == next_number && i < part_count; i++)
        ARRAY_PUSH(task, &atoms->atoms_by_spelling.items[parts[i].spelling], number);
    return task_ok(task) ? number : NOT_IN_SET;
}

void atoms_free(Atoms *atoms) {
    for (size_t i = 0; i < atoms->atoms_by_spelling.count; i++)
        ARRAY_FREE(&atoms->atoms_by_spelling.items[i]);
    ARRAY_FREE(&atoms->atoms_by_spelling);
    string_set_free(&atoms->part_lists);
    string_set_free(&atoms->spellings);
    ARRAY_FREE(&atoms->draft);
    ARRAY_FREE(&atoms->prefix_sizes);
}

// Tries the atoms that have a part spelled as the word's first `size` bytes.
static void record_by_spelling(Task *task, const Atoms *atoms, Bytes word, size_t size,
                               uint32_t position, Numbers *positions) {
    uint32_t spelling = string_set_find(&atoms->spellings, bytes_slice(word, 0, size));
    if (spelling == NOT_IN_SET)
        return;
    const Numbers *candidates = &atoms->atoms_by_spelling.items[spelling];
    for (size_t i = 0; i < candidates->count; i++) {
        uint32_t atom = candidates->items[i];
        Numbers *found = &positions[atom];
        bool is_recorded = found->count > 0 && found->items[found->count - 1] == position;
        if (!is_recorded && atom_part_for(atoms, atom_at(atoms, atom), word))
            ARRAY_PUSH(task, found, position);
    }
}

void atoms_record_word(Task *task, const Atoms *atoms, Bytes word, uint32_t position,
                       Numbers *positions) {
    unsigned kinds = atoms->kinds_by_initial[word.data[0]];
    if (kinds & 1 << PART_WORD)
        record_by_spelling(task, atoms, word, word.size, position, positions);
    if (kinds & 1 << PART_PREFIX) {
        const Numbers *sizes = &atoms->prefix_sizes;
        for (size_t i = 0; i < sizes->count && sizes->items[i] <= word.size; i++)
            record_by_spelling(task, atoms, word, sizes->items[i], position, positions);
    }
}
