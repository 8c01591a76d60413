// Runs a query over one segment, as a tree of nodes with one contract in two steps. `seek` finds
// the next document that may match, from document numbers alone; `confirm` then reads positions,
// and only for documents that got that far.
#pragma once

#include "query/atom_postings.h"
#include "query/proximity.h"
#include "store/documents.h"

typedef struct {
    const double *of_column; // NULL if they are all 1
    size_t count;
} Weights;

// What all the segments of a search share.
typedef struct {
    const Query *query;
    SnapshotAtoms atoms;
    bool is_wanted; // or else all scores are 0
    Weights weights;
    double greatest_weight, mean_total;
    double *idf; // of each term
} Scoring;

typedef struct Match {
    const Node *node;        // NULL for an atom
    int32_t document;        // -1 before the first seek
    uint64_t cost;           // about how many documents it may match
    double ceiling;          // the most that it can add to any score
    double block_ceiling;    // the same, within the current window of documents
    struct Match **children; // a term's are its distinct atoms
    size_t child_count;
    AtomCursor *atom;
    struct Match **slots; // of a term: for each slot, the child that is its atom
    // For OR: the first `lagging` children are asked only about documents that the others find.
    // Those others are in `leading`, with the one on the least document on top.
    size_t lagging;
    Heap leading;
} Match;

typedef struct {
    uint32_t term;
    double tf;
} TermCount;

typedef struct {
    Task *task;
    Scoring *scoring;
    uint32_t member_number;
    const Member *member;
    Match *root;
    uint32_t end; // a seek need not find documents from this one on
    DocumentReader documents;
    uint32_t layout_document;
    Layout layout;
    Numbers starts[2]; // scratch for the one or two terms being confirmed
    bool wants_counts;
    ARRAY(TermCount) counts; // of the terms in the branches that matched; may repeat
} Matcher;

bool matcher_open(Task *task, Matcher *matcher, Scoring *scoring, uint32_t member, uint32_t end);
void matcher_close(Matcher *matcher);

uint32_t match_advance(Matcher *matcher, Match *match, uint32_t target);

// Moves forward to the first live document from `target` on that may match.
static inline uint32_t match_seek(Matcher *matcher, Match *match, uint32_t target) {
    return match->document >= (int32_t)target ? (uint32_t)match->document
                                              : match_advance(matcher, match, target);
}

// Whether the document that the node is on matches. If so, adds to `matcher->counts`.
bool match_confirm(Matcher *matcher, Match *match);

// Whether it may match a document that has none of the query's words, as an exclusion does.
static inline bool match_may_lack_words(const Match *match) {
    return match->cost >= NO_MORE_DOCUMENTS;
}

static inline bool match_precedes(const void *first, const void *second) {
    return ((const Match *)first)->document < ((const Match *)second)->document;
}

static inline const Term *match_term(const Matcher *matcher, const Match *match) {
    return &matcher->scoring->query->terms.items[match->node->number];
}
