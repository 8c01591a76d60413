// A parsed query: a tree of nodes whose leaves are terms, each a row of atoms. An atom, term or
// node that is typed twice is held once.
#pragma once

#include "query/atoms.h"
#include "text/aliases.h"
#include "text/analyzer.h"

enum { MAX_QUERY_BYTES = 64 * 1024, MAX_QUERY_DEPTH = 100 };

#define ANY_COLUMN UINT32_MAX
#define NO_NODE UINT32_MAX

// One word of a term, or the punctuation between two characters of an unspaced script.
typedef struct {
    uint32_t atom, from_start; // from_start: positions after the term's first word
    // How many slots, from this one on, have the same atoms and spacing as the term's first slots.
    // In "a b a b c" that is 2 for the second "a".
    uint32_t repeat;
} Slot;

// A word, a prefix or a phrase. Terms are numbered in the order of the query.
typedef struct {
    uint32_t first_slot, slot_count;
    uint32_t span; // in positions: more than the slots if stop words lie between
    uint32_t column;
    bool may_be_stop_words; // all its words would be, with accents
} Term;

typedef enum { NODE_TERM, NODE_NEAR, NODE_AND, NODE_OR, NODE_NOT } NodeKind;

typedef struct {
    NodeKind kind;
    uint32_t number;                   // the term of NODE_TERM, or the distance of NODE_NEAR
    uint32_t first_child, child_count; // NODE_NEAR has two, both terms
} Node;

typedef struct {
    Atoms atoms;
    ARRAY(Slot) slots;
    ARRAY(Term) terms;
    ARRAY(Node) nodes;
    Numbers children;
    uint32_t root;               // NO_NODE if the query has no words
    const char *needs_positions; // what needs them, for an error: "a phrase"; or NULL
} Query;

typedef struct {
    Analyzer *analyzer;
    const StringList *columns; // names with their final NUL
    bool hangul_is_prefix;
    bool has_plain_stems; // words are both stemmed and folded: see text/aliases.h
} QueryRules;

// No text is a syntax error. Only the limits, and memory, make this fail.
bool query_parse(Task *task, Query *query, const QueryRules *rules, Bytes text);
void query_free(Query *query);

static inline bool slot_is_punctuation(const Query *query, const Slot *slot) {
    const AtomPart *part = atom_at(&query->atoms, slot->atom).parts;
    return bytes_equal(part_spelling(&query->atoms, part), PUNCTUATION_ALIAS);
}

static inline const Node *query_child(const Query *query, const Node *node, size_t child) {
    return &query->nodes.items[query->children.items[node->first_child + child]];
}
