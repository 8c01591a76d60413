// An atom is what one word of a query stands for: a set of dictionary words, each with a weight.
//
// It is described by a short list of parts, each of which covers one word or all words with a
// prefix. The first part that covers a word gives its weight, and a weight of 0 leaves the word
// out. Searching asks atom_part_for about a dictionary's words, and passages ask it about a text's,
// so they cannot disagree.
//
// An atom's count in a document is the sum of its words' counts, so no token may be indexed under
// two words of one atom. Scores make no difference between weights above 0.
#pragma once

#include "base/strings.h"

typedef enum { PART_WORD, PART_PREFIX } PartKind;

typedef struct {
    PartKind kind;
    uint32_t spelling; // its number in `Atoms.spellings`
    float weight;
} AtomPart;

typedef struct {
    const AtomPart *parts;
    size_t part_count;
} Atom;

// The distinct atoms of a query, numbered from 0. It starts as zeros.
typedef struct {
    StringSet part_lists; // each atom's parts, as bytes
    StringSet spellings;
    ARRAY(AtomPart) draft; // the parts of the atom being made
    // These lead from a word to the few atoms that may hold it, among thousands.
    ARRAY(Numbers) atoms_by_spelling;
    Numbers prefix_sizes;          // distinct and ascending
    uint8_t kinds_by_initial[256]; // bit `kind` is set if such a part starts with this byte
} Atoms;

// Adds a part to the atom being made. The spelling is not empty.
void atom_add_part(Task *task, Atoms *atoms, PartKind kind, Bytes spelling, float weight);
// Returns the number of the atom with the parts added since the last call; NOT_IN_SET on failure.
uint32_t atom_finish(Task *task, Atoms *atoms);
void atoms_free(Atoms *atoms);

static inline size_t atom_count(const Atoms *atoms) {
    return string_count(&atoms->part_lists.strings);
}

static inline Atom atom_at(const Atoms *atoms, uint32_t number) {
    Bytes parts = string_at(&atoms->part_lists.strings, number);
    return (Atom){(const void *)parts.data, parts.size / sizeof(AtomPart)};
}

// The words that a part covers are neighbours in a dictionary, and none sorts before this.
static inline Bytes part_spelling(const Atoms *atoms, const AtomPart *part) {
    return string_at(&atoms->spellings.strings, part->spelling);
}

static inline bool part_covers(const Atoms *atoms, const AtomPart *part, Bytes word) {
    Bytes spelling = part_spelling(atoms, part);
    return part->kind == PART_PREFIX ? bytes_start_with(word, spelling)
                                     : bytes_equal(word, spelling);
}

// The part that puts the word in the atom, and has its weight; NULL if the word is not in it.
static inline const AtomPart *atom_part_for(const Atoms *atoms, Atom atom, Bytes word) {
    for (const AtomPart *part = atom.parts; part < atom.parts + atom.part_count; part++)
        if (part_covers(atoms, part, word))
            return part->weight > 0 ? part : NULL;
    return NULL;
}

// A quick test that most words of a text fail, so that they need not be looked up.
static inline bool atoms_may_hold(const Atoms *atoms, Bytes word) {
    return word.size > 0 && atoms->kinds_by_initial[word.data[0]];
}

// Appends `position` to `positions[n]`, unless it is there already, for each atom n that holds the
// word. The word is not empty, and positions must not fall from call to call.
void atoms_record_word(Task *task, const Atoms *atoms, Bytes word, uint32_t position,
                       Numbers *positions);
