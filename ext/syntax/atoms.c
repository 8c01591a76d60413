#include "syntax/atoms.h"

#include "base/sqlite.h"

// A form, and a final NUL.
enum { GLOB_TEXT_BYTES = MAX_WORD_BYTES + 2 };

static bool is_loose(const AtomPart *part) {
    return part->kind == PART_PATTERN || part->kind == PART_EDITED;
}

static void add_prefix_size(Task *task, Numbers *sizes, uint32_t size) {
    size_t at = first_at_least(sizes->items, 0, sizes->count, size);
    if ((at == sizes->count || sizes->items[at] != size) && ARRAY_PUSH(task, sizes, size))
        numbers_sort(sizes->items, sizes->count);
}

void atom_add_part(Task *task, Atoms *atoms, AtomPart part, Bytes spelling) {
    part.spelling = string_set_add(task, &atoms->spellings, spelling);
    if (part.spelling == atoms->uses.count)
        ARRAY_PUSH(task, &atoms->uses, (SpellingUses){0});
    if (!ARRAY_PUSH(task, &atoms->draft, part) || !task_ok(task))
        return;
    atoms->kinds_by_initial[spelling.data[0]] |= (uint8_t)(1 << part.kind);
    for (size_t initial = 0; is_loose(&part) && initial < HIDDEN_WORD_LEAD; initial++)
        atoms->kinds_by_initial[initial] |= (uint8_t)(1 << part.kind);
    if (part.kind == PART_PREFIX)
        add_prefix_size(task, &atoms->prefix_sizes, (uint32_t)spelling.size);
    else if (part.kind == PART_PATTERN && !atoms->glob_room)
        atoms->glob_room = allocate(task, 2, GLOB_TEXT_BYTES);
    else if (part.kind == PART_EDITED && !part_meter(atoms, &part))
        atoms->uses.items[part.spelling].meters[part.most_edits - 1] = edit_meter_open(
            task, bytes_from(spelling, part_lead(atoms, &part).size), part.most_edits);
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
        ARRAY_PUSH(task,
                   is_loose(&parts[i]) ? &atoms->loose_atoms
                                       : &atoms->uses.items[parts[i].spelling].atoms,
                   number);
    return task_ok(task) ? number : NOT_IN_SET;
}

void atoms_free(Atoms *atoms) {
    for (size_t i = 0; i < atoms->uses.count; i++) {
        ARRAY_FREE(&atoms->uses.items[i].atoms);
        for (size_t meter = 0; meter < MOST_EDITS; meter++)
            edit_meter_close(atoms->uses.items[i].meters[meter]);
    }
    ARRAY_FREE(&atoms->uses);
    ARRAY_FREE(&atoms->loose_atoms);
    free(atoms->glob_room);
    atoms->glob_room = NULL;
    string_set_free(&atoms->part_lists);
    string_set_free(&atoms->spellings);
    ARRAY_FREE(&atoms->draft);
    ARRAY_FREE(&atoms->prefix_sizes);
}

Bytes part_beginning(const Atoms *atoms, const AtomPart *part) {
    Bytes spelling = part_spelling(atoms, part);
    for (size_t at = 0; part->kind == PART_PATTERN && at < spelling.size; at++)
        if (is_wildcard(spelling.data[at]))
            spelling.size = at;
    return spelling;
}

static const char *end_with_nul(char *room, Bytes text) {
    size_t size = MIN(text.size, GLOB_TEXT_BYTES - 1);
    memcpy(room, text.data, size);
    room[size] = 0;
    return room;
}

bool part_covers_loosely(const Atoms *atoms, const AtomPart *part, Bytes word) {
    Bytes lead = part_lead(atoms, part);
    if (word.size <= lead.size || !bytes_start_with(word, lead) ||
        word.data[lead.size] == HIDDEN_WORD_LEAD)
        return false;
    word = bytes_from(word, lead.size);
    if (part->kind == PART_PATTERN)
        return sqlite3_strglob(end_with_nul(atoms->glob_room,
                                            bytes_from(part_spelling(atoms, part), lead.size)),
                               end_with_nul(atoms->glob_room + GLOB_TEXT_BYTES, word)) == 0;
    unsigned edits = edit_count(part_meter(atoms, part), word);
    return edits >= part->fewest_edits && edits <= part->most_edits;
}

static void record_among(Task *task, const Atoms *atoms, const Numbers *candidates, Bytes word,
                         uint32_t position, Numbers *positions) {
    for (size_t i = 0; i < candidates->count; i++) {
        uint32_t atom = candidates->items[i];
        Numbers *found = &positions[atom];
        bool is_recorded = found->count > 0 && found->items[found->count - 1] == position;
        if (!is_recorded && atom_part_for(atoms, atom_at(atoms, atom), word))
            ARRAY_PUSH(task, found, position);
    }
}

// Tries the atoms that have a part spelled as the word's first `size` bytes.
static void record_by_spelling(Task *task, const Atoms *atoms, Bytes word, size_t size,
                               uint32_t position, Numbers *positions) {
    uint32_t spelling = string_set_find(&atoms->spellings, bytes_slice(word, 0, size));
    if (spelling != NOT_IN_SET)
        record_among(task, atoms, &atoms->uses.items[spelling].atoms, word, position, positions);
}

void atoms_record_word(Task *task, const Atoms *atoms, Bytes word, uint32_t position,
                       Numbers *positions) {
    unsigned kinds = atoms->kinds_by_initial[word.data[0]];
    record_among(task, atoms, &atoms->loose_atoms, word, position, positions);
    if (kinds & 1 << PART_WORD)
        record_by_spelling(task, atoms, word, word.size, position, positions);
    if (kinds & 1 << PART_PREFIX) {
        const Numbers *sizes = &atoms->prefix_sizes;
        for (size_t i = 0; i < sizes->count && sizes->items[i] <= word.size; i++)
            record_by_spelling(task, atoms, word, sizes->items[i], position, positions);
    }
}
