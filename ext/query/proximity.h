// Phrases, NEAR and column filters within one document. Searching takes positions from the index
// and passages take them from the text; both come here, so they cannot disagree.
#pragma once

#include "query/query.h"
#include "store/layout.h"

// A column filter needs the document's layout. So does a phrase with a stop word inside, which must
// not stand for the unused position between two values. No other phrase can span that gap.
static inline bool term_needs_layout(const Term *term) {
    return term->span > term->slot_count || term->column != ANY_COLUMN;
}

typedef struct {
    // The ascending positions of a term's `slot`th atom. It is asked only while a match is
    // possible.
    const Numbers *(*of_slot)(Task *task, void *context, size_t slot);
    void *context;
} PositionSource;

typedef struct {
    const Numbers *starts;
    uint32_t span;
} Occurrences;

// The starts are the atom's own positions if those will do, or else are put in `scratch`. The
// layout may be NULL unless the term needs it.
Occurrences term_occurrences(Task *task, const Query *query, const Term *term,
                             PositionSource positions, const Layout *layout, Numbers *scratch);

// Whether one of `others` lies in the same value as the `index`th of `own`, clear of it, with at
// most `distance` words between.
bool occurrence_is_near(Occurrences own, size_t index, Occurrences others, uint32_t distance,
                        const Layout *layout);
