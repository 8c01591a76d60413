// Finds a query's matches in a snapshot, and hands them out best first.
#pragma once

#include "query/matcher.h"
#include "store/file_scan.h"

typedef struct {
    double score;
    uint32_t document;
} Scored;

typedef struct {
    ARRAY(Scored) found;
    bool is_by_score; // or else by document
    size_t at;
    FileLane *file;
} ResultLane;

typedef struct {
    Scoring scoring;
    FileScan files;
    ResultLane *lanes; // one for each member
    size_t result_count;
    Heap order;
    bool has_started;
} Search;

// The query and the snapshot must outlive the search.
bool search_open(Task *task, Search *search, const Query *query, const Snapshot *snapshot,
                 Weights weights);
void search_close(Search *search);

#define ALL_MATCHES SIZE_MAX
#define UNRANKED 0 // all matches, with scores of 0 and so in key order

// Finds the `best` highest-scoring matches, and rewinds. Results after that many may have gaps.
bool search_run(Task *task, Search *search, size_t best);
// Starts the same results again.
void search_rewind(Search *search);

// The lane that is on the next result, or NULL.
ResultLane *search_next(Task *task, Search *search);

// Instead of search_next, after a run of all matches: the lane that is on this file's, or NULL.
ResultLane *search_find(Task *task, Search *search, Bytes key);

static inline Scored result_of(const ResultLane *lane) {
    return lane->found.items[lane->at];
}
