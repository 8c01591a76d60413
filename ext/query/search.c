#include "query/search.h"

#include "base/key.h"
#include "base/sort.h"
#include "query/bm25.h"
#include "query/pruning.h"

static void weigh_terms(Task *task, Scoring *scoring, Totals totals) {
    const Query *query = scoring->query;
    scoring->mean_total = totals.tokens ? (double)totals.tokens / (double)MAX(totals.files, 1) : 1;
    scoring->greatest_weight = scoring->weights.of_column ? 0 : 1;
    for (size_t i = 0; scoring->weights.of_column && i < scoring->weights.count; i++)
        scoring->greatest_weight = MAX(scoring->greatest_weight, scoring->weights.of_column[i]);
    scoring->idf = allocate(task, query->terms.count, sizeof *scoring->idf);
    for (size_t i = 0; scoring->idf && i < query->terms.count; i++) {
        const Term *term = &query->terms.items[i];
        for (size_t slot = term->first_slot; slot < term->first_slot + term->slot_count; slot++)
            if (!slot_is_punctuation(query, &query->slots.items[slot]))
                scoring->idf[i] += bm25_idf(
                    (double)totals.files, (double)scoring->atoms.df[query->slots.items[slot].atom]);
    }
}

bool search_open(Task *task, Search *search, const Query *query, const Snapshot *snapshot,
                 Weights weights) {
    size_t count = snapshot->members.count;
    *search = (Search){.scoring = {.query = query, .weights = weights},
                       .lanes = allocate(task, count, sizeof *search->lanes),
                       .order.items = allocate(task, count, sizeof(void *))};
    file_scan_open(task, &search->files, snapshot->members.items, count);
    if (snapshot_atoms_open(task, &search->scoring.atoms, query, snapshot))
        weigh_terms(task, &search->scoring, snapshot_totals(snapshot));
    return task_ok(task);
}

void search_close(Search *search) {
    for (size_t i = 0; i < search->files.lane_count; i++)
        ARRAY_FREE(&search->lanes[i].found);
    free(search->lanes);
    free(search->order.items);
    free(search->scoring.idf);
    snapshot_atoms_close(&search->scoring.atoms);
    file_scan_close(&search->files);
    *search = (Search){0};
}

// The best scores so far, in any segment.
typedef struct {
    size_t wanted;
    ARRAY(double) scores;
    Heap least_first; // points into `scores`, so it is made only when that has stopped growing
    double threshold; // the least of them; 0 until there are enough
} BestScores;

static bool score_is_less(const void *first, const void *second) {
    return *(const double *)first < *(const double *)second;
}

// Takes in a score that is above the threshold.
static void add_best_score(Task *task, BestScores *best, double score) {
    Heap *heap = &best->least_first;
    if (heap->items && heap->count > 0) {
        *(double *)heap->items[0] = score;
        heap_sink_top(heap, score_is_less);
    } else if (ARRAY_PUSH(task, &best->scores, score) && best->scores.count == best->wanted) {
        heap->items = allocate(task, best->wanted, sizeof *heap->items);
        for (size_t i = 0; heap->items && i < best->wanted && task_tick(task, i); i++)
            heap_push(heap, &best->scores.items[i], score_is_less);
    }
    if (heap->items && task_ok(task))
        best->threshold = *(const double *)heap->items[0];
}

static int compare_counts(const void *a, const void *b) {
    uint32_t left = ((const TermCount *)a)->term, right = ((const TermCount *)b)->term;
    return (left > right) - (left < right);
}

// Rounding depends on the order of a sum. Terms are added in the query's order, so that a score is
// the same to the last bit with or without pruning.
static double score_of(Matcher *matcher, double length_norm) {
    const TermCount *counts = matcher->counts.items;
    double score = 0;
    ARRAY_SORT(&matcher->counts, compare_counts);
    for (size_t i = 0; i < matcher->counts.count; i++)
        if (i == 0 || counts[i].term != counts[i - 1].term)
            score += bm25_score(matcher->scoring->idf[counts[i].term], counts[i].tf, length_norm);
    return score;
}

// Scores the root's document, if it matches and might be among the best.
static void score_candidate(Matcher *matcher, BestScores *best, ResultLane *lane) {
    Task *task = matcher->task;
    uint32_t document = (uint32_t)matcher->root->document;
    uint32_t total = document_total(task, &matcher->documents, document);
    double length_norm = bm25_length_norm(total, matcher->scoring->mean_total);
    matcher->counts.count = 0;
    // A file that was left out has no words, so an exclusion would match it but for its status.
    if ((best->threshold > 0 && !document_may_reach(matcher, length_norm, best->threshold)) ||
        !match_confirm(matcher, matcher->root) ||
        (total == 0 && document_read(task, &matcher->documents, document).status != STATUS_INDEXED))
        return;
    double score = score_of(matcher, length_norm), threshold = best->threshold;
    if (score >= threshold)
        ARRAY_PUSH(task, &lane->found, (Scored){score, document});
    if (score > threshold && best->wanted != ALL_MATCHES)
        add_best_score(task, best, score);
    if (best->threshold > threshold)
        prune_children(matcher, best->threshold);
}

static void search_segment(Matcher *matcher, BestScores *best, ResultLane *lane) {
    Task *task = matcher->task;
    // A turn of the loop may visit every node, so a larger query polls more often.
    size_t work_per_turn = MIN(matcher->scoring->query->nodes.count, 4096);
    uint32_t target = 0, window_limit = 0; // the first document past the window
    prune_children(matcher, best->threshold);
    for (size_t work = 0; target != NO_MORE_DOCUMENTS && task_ok(task); work += work_per_turn) {
        if (work % 4096 + work_per_turn >= 4096)
            task_poll(task);
        if (best->threshold > 0 && target >= window_limit) {
            bool may_reach = window_may_reach(matcher, target, best->threshold, &window_limit);
            window_limit++;
            if (!may_reach) {
                target = window_limit;
                continue;
            }
        }
        target = match_seek(matcher, matcher->root, target);
        if (target != NO_MORE_DOCUMENTS && (best->threshold == 0 || target < window_limit)) {
            score_candidate(matcher, best, lane);
            target++;
        }
    }
}

static int compare_documents(const void *a, const void *b) {
    const Scored *left = a, *right = b;
    return (left->document > right->document) - (left->document < right->document);
}

static int compare_scored(const void *a, const void *b) {
    const Scored *left = a, *right = b;
    return left->score == right->score  ? compare_documents(a, b)
           : left->score > right->score ? -1
                                        : 1;
}

static void sort_results(Task *task, ResultLane *lane, bool by_score) {
    if (lane->is_by_score != by_score)
        SORT(task, &lane->found, by_score ? compare_scored : compare_documents);
    lane->is_by_score = by_score;
}

// Drops the results that the final threshold rules out. Of those that tie with it, earlier
// documents have lesser keys and win, so only the first `wanted` in each segment can matter.
static void drop_all_but_best(ResultLane *lane, const BestScores *best) {
    size_t kept = 0, ties = 0;
    for (size_t i = 0; i < lane->found.count; i++) {
        Scored scored = lane->found.items[i];
        if (scored.score > best->threshold ||
            (scored.score == best->threshold && ties++ < best->wanted))
            lane->found.items[kept++] = scored;
    }
    lane->found.count = kept;
}

bool search_run(Task *task, Search *search, size_t best_wanted) {
    BestScores best = {.wanted = best_wanted};
    search_rewind(search);
    search->result_count = 0;
    for (uint32_t member = 0; member < search->files.lane_count && task_ok(task); member++) {
        ResultLane *lane = &search->lanes[member];
        lane->found.count = 0;
        lane->is_by_score = false;
        lane->file = &search->files.lanes[member];
        if (search->scoring.query->root == NO_NODE)
            continue;
        Matcher matcher;
        if (matcher_open(task, &matcher, &search->scoring, member)) {
            matcher.wants_counts = best_wanted != UNRANKED;
            search_segment(&matcher, &best, lane);
        }
        matcher_close(&matcher);
    }
    for (size_t member = 0; member < search->files.lane_count && task_ok(task); member++) {
        if (best_wanted != UNRANKED)
            drop_all_but_best(&search->lanes[member], &best);
        search->result_count += search->lanes[member].found.count;
    }
    ARRAY_FREE(&best.scores);
    free(best.least_first.items);
    return task_ok(task);
}

void search_rewind(Search *search) {
    search->has_started = false;
    search->order.count = 0;
}

static bool lane_precedes(const void *first, const void *second) {
    const ResultLane *left = first, *right = second;
    if (result_of(left).score != result_of(right).score)
        return result_of(left).score > result_of(right).score;
    return key_compare(left->file->key, right->file->key) < 0;
}

static bool lane_move(Task *task, ResultLane *lane, size_t at) {
    if (at >= lane->found.count)
        return false;
    lane->at = at;
    lane->file->address.document = result_of(lane).document;
    lane->file->key = document_key(task, &lane->file->reader, result_of(lane).document);
    return true;
}

ResultLane *search_next(Task *task, Search *search) {
    if (search->order.count > 0) {
        ResultLane *lane = search->order.items[0];
        heap_update_top(&search->order, lane_move(task, lane, lane->at + 1), lane_precedes);
    }
    for (size_t i = 0; !search->has_started && i < search->files.lane_count; i++) {
        sort_results(task, &search->lanes[i], true);
        if (lane_move(task, &search->lanes[i], 0))
            heap_push(&search->order, &search->lanes[i], lane_precedes);
    }
    search->has_started = true;
    return search->order.count > 0 && task_ok(task) ? search->order.items[0] : NULL;
}

ResultLane *search_find(Task *task, Search *search, Bytes key) {
    const FileLane *file = file_scan_find(task, &search->files, key);
    ResultLane *lane = file ? &search->lanes[file->address.member] : NULL;
    if (!lane || lane->found.count == 0)
        return NULL;
    sort_results(task, lane, false);
    const Scored *found = bsearch(&(Scored){.document = file->address.document}, lane->found.items,
                                  lane->found.count, sizeof *found, compare_documents);
    lane->at = found ? (size_t)(found - lane->found.items) : 0;
    return found ? lane : NULL;
}
