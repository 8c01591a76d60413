#include "query/pruning.h"

#include "query/bm25.h"

// With more terms than this, windows are so short that they cost more than they save.
enum { MOST_TERMS_FOR_WINDOWS = 32 };

// The margin allows for rounding, since a bound is summed in another order than the score. A tie
// counts as reaching, because the document may still win by its key.
static bool reaches(double bound, double threshold) {
    return bound * (1 + 1e-9) >= threshold;
}

void prune_children(Matcher *matcher, double threshold) {
    Match *root = matcher->root;
    if (root->node->kind != NODE_OR)
        return;
    size_t lagging = 0;
    for (double sum = 0; lagging < root->child_count; lagging++) {
        sum += root->children[lagging]->ceiling;
        if (reaches(sum, threshold))
            break;
    }
    if (lagging == root->lagging)
        return;
    root->lagging = lagging;
    root->leading.count = 0;
    for (size_t i = lagging; i < root->child_count; i++)
        heap_push(&root->leading, root->children[i], match_precedes);
}

// A phrase occurs no more often than any of its words.
static double term_block_ceiling(const Matcher *matcher, const Match *match, uint32_t target,
                                 uint32_t *window_end) {
    const Scoring *scoring = matcher->scoring;
    double ceiling = match->ceiling;
    for (size_t i = 0; i < match->child_count; i++) {
        BlockBound bound = atom_bound(matcher->task, match->children[i]->atom, target);
        double its_own = bm25_block_ceiling(scoring->idf[match->node->number], bound,
                                            scoring->greatest_weight, scoring->mean_total);
        ceiling = MIN(ceiling, its_own);
        *window_end = MIN(*window_end, MAX(bound.last_document, target));
    }
    return ceiling;
}

static double block_ceiling(const Matcher *matcher, Match *match, uint32_t target,
                            uint32_t *window_end) {
    NodeKind kind = match->node->kind;
    double ceiling = kind == NODE_TERM ? term_block_ceiling(matcher, match, target, window_end) : 0;
    for (size_t i = 0; kind != NODE_TERM && kind != NODE_NOT && i < match->child_count; i++)
        ceiling += block_ceiling(matcher, match->children[i], target, window_end);
    return match->block_ceiling = ceiling;
}

bool window_may_reach(Matcher *matcher, uint32_t target, double threshold, uint32_t *window_end) {
    const Query *query = matcher->scoring->query;
    *window_end = NO_MORE_DOCUMENTS - 1;
    if (query->slots.count + query->children.count <= 2 * (size_t)MOST_TERMS_FOR_WINDOWS)
        block_ceiling(matcher, matcher->root, target, window_end);
    return reaches(matcher->root->block_ceiling, threshold);
}

static double document_ceiling(const Matcher *matcher, const Match *match, double length_norm);

static double leading_ceiling(const Matcher *matcher, const Match *match, size_t at,
                              double length_norm) {
    if (at >= match->leading.count ||
        ((const Match *)match->leading.items[at])->document != match->document)
        return 0;
    return document_ceiling(matcher, match->leading.items[at], length_norm) +
           leading_ceiling(matcher, match, 2 * at + 1, length_norm) +
           leading_ceiling(matcher, match, 2 * at + 2, length_norm);
}

// For the document that the node is on, and without its lagging children.
static double document_ceiling(const Matcher *matcher, const Match *match, double length_norm) {
    NodeKind kind = match->node->kind;
    if (kind == NODE_OR)
        return leading_ceiling(matcher, match, 0, length_norm);
    if (kind == NODE_TERM) {
        uint32_t tf = UINT32_MAX;
        for (size_t i = 0; i < match->child_count; i++) {
            uint32_t its_own = atom_tf(match->children[i]->atom);
            tf = MIN(tf, its_own);
        }
        return bm25_score(matcher->scoring->idf[match->node->number],
                          tf * matcher->scoring->greatest_weight, length_norm);
    }
    double ceiling = 0;
    for (size_t i = 0; kind != NODE_NOT && i < match->child_count; i++)
        ceiling += document_ceiling(matcher, match->children[i], length_norm);
    return ceiling;
}

bool document_may_reach(Matcher *matcher, double length_norm, double threshold) {
    const Match *root = matcher->root;
    uint32_t document = (uint32_t)root->document;
    double known = document_ceiling(matcher, root, length_norm), unknown = 0;
    for (size_t i = 0; i < root->lagging; i++)
        unknown += root->children[i]->block_ceiling;
    for (size_t i = root->lagging; i-- > 0 && reaches(known + unknown, threshold);) {
        Match *child = root->children[i];
        unknown = i > 0 ? unknown - child->block_ceiling : 0;
        if (match_seek(matcher, child, document) == document)
            known += document_ceiling(matcher, child, length_norm);
    }
    return reaches(known + unknown, threshold);
}
