// An atom is what one word of a term stands for: a set of dictionary words.
//
// It is described by a short list of parts. The first part that covers a word takes it in, or
// leaves it out. Searching asks atom_part_for about a dictionary's words, and passages ask it about
// a text's, so they cannot disagree.
//
// An atom's count in a document is the sum of its words' counts. So a token may be indexed under
// two words of one atom only in a phrase, whose count comes from positions.
#pragma once

#include "base/document.h"
#include "syntax/edits.h"

typedef enum {
    PART_WORD,
    PART_PREFIX,
    // These two cover words as they were written, so under a stemmer their spelling is a form.
    PART_PATTERN, // as GLOB reads it
    PART_EDITED,
} PartKind;

// Atoms are compared as bytes, so this has no padding.
typedef struct {
    uint8_t kind;
    bool leaves_out;
    uint8_t fewest_edits, most_edits;
    uint32_t spelling; // its number in `Atoms.spellings`
} AtomPart;

typedef struct {
    const AtomPart *parts;
    size_t part_count;
} Atom;

typedef struct {
    Numbers atoms;                 // those with a word or prefix that is spelled so
    EditMeter *meters[MOST_EDITS]; // for up to 1 edit, and 2, where a part needs them
} SpellingUses;

// The distinct atoms of a query, numbered from 0. It starts as zeros.
typedef struct {
    StringSet part_lists; // each atom's parts, as bytes
    StringSet spellings;
    ARRAY(AtomPart) draft; // the parts of the atom being made
    // These lead from a word to the few atoms that may hold it, among thousands.
    ARRAY(SpellingUses) uses;
    Numbers prefix_sizes;          // distinct and ascending
    Numbers loose_atoms;           // those with patterns or edits, which every word must try
    uint8_t kinds_by_initial[256]; // bit `kind` is set if such a part may cover a word so begun
    char *glob_room;               // for a pattern and a word, since GLOB wants each to end in NUL
} Atoms;

// Adds a part to the atom being made. The spelling is not empty.
void atom_add_part(Task *task, Atoms *atoms, AtomPart part, Bytes spelling);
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

static inline Bytes part_spelling(const Atoms *atoms, const AtomPart *part) {
    return string_at(&atoms->spellings.strings, part->spelling);
}

// HIDDEN_WORD_LEAD if the part is about forms, or else nothing.
static inline Bytes part_lead(const Atoms *atoms, const AtomPart *part) {
    Bytes spelling = part_spelling(atoms, part);
    return bytes_slice(spelling, 0, spelling.data[0] == HIDDEN_WORD_LEAD);
}

static inline EditMeter *part_meter(const Atoms *atoms, const AtomPart *part) {
    return atoms->uses.items[part->spelling].meters[part->most_edits - 1];
}

static inline bool is_wildcard(int32_t character) {
    return character == '*' || character == '?' || character == '[';
}

// How each word that the part covers begins. Not for PART_EDITED.
Bytes part_beginning(const Atoms *atoms, const AtomPart *part);

// For PART_PATTERN and PART_EDITED.
bool part_covers_loosely(const Atoms *atoms, const AtomPart *part, Bytes word);

static inline bool part_covers(const Atoms *atoms, const AtomPart *part, Bytes word) {
    Bytes spelling = part_spelling(atoms, part);
    return part->kind == PART_WORD     ? bytes_equal(word, spelling)
           : part->kind == PART_PREFIX ? bytes_start_with(word, spelling)
                                       : part_covers_loosely(atoms, part, word);
}

// The part that puts the word in the atom; NULL if the word is not in it.
static inline const AtomPart *atom_part_for(const Atoms *atoms, Atom atom, Bytes word) {
    for (const AtomPart *part = atom.parts; part < atom.parts + atom.part_count; part++)
        if (part_covers(atoms, part, word))
            return part->leaves_out ? NULL : part;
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
