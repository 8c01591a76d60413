// Finds a query's hits in a text by splitting it again. That costs little beside reading it, and
// needs nothing from the index, so any text will do.
#pragma once

#include "query/proximity.h"
#include "source/source.h"
#include "store/spans.h"

// One occurrence of a term. Its words are indexes in `TextHits.words`: unlike positions, those skip
// no number for a join or for punctuation.
typedef struct {
    uint32_t first_word, last_word, position;
    uint32_t typed_term; // its node
} TermHit;

// Term hits that overlap make one hit.
typedef struct {
    uint32_t first_word, last_word;
    uint32_t position, offset, end;
    size_t first_term_hit, term_hit_count;
} Hit;

typedef struct {
    Bytes text;
    const Value *values; // one for each in the layout
    ARRAY(Span) words;
    Layout layout;
    ARRAY(TermHit) term_hits;
    ARRAY(Hit) hits; // in order
} TextHits;

typedef struct {
    Bytes text;
    const Value *values; // a value in ANY_COLUMN passes every column filter
    size_t value_count;
} TextOfValues;

// Reuses the arrays of `text_hits`, which starts as zeros.
bool hits_find(Task *task, Analyzer *analyzer, const Query *query, TextOfValues text,
               TextHits *text_hits);
void text_hits_free(TextHits *text_hits);
