// Keeps a report within its index's option `memory`. What grows with the corpus is counted here,
// before it is allocated.
#pragma once

#include "base/array.h"

typedef struct {
    uint64_t limit, spent; // bytes
    const char *remedy;    // what else the caller could do, for the message
} Budget;

static inline uint64_t budget_left(const Budget *budget) {
    return budget->limit - budget->spent;
}

// Fails unless so many more bytes would fit.
static inline bool budget_allows(Task *task, const Budget *budget, uint64_t bytes) {
    if (bytes > budget_left(budget))
        return task_fail(task, SQLITE_ERROR,
                         "this report needs more than memory=%llu; create the index with a greater "
                         "memory%s",
                         (unsigned long long)(budget->limit >> 20), budget->remedy);
    return task_ok(task);
}

static inline bool budget_spend(Task *task, Budget *budget, uint64_t bytes) {
    if (!budget_allows(task, budget, bytes))
        return false;
    budget->spent += bytes;
    return true;
}

static inline void *budget_allocate(Task *task, Budget *budget, uint64_t count, size_t item_size) {
    return budget_spend(task, budget, count * item_size) ? allocate(task, (size_t)count, item_size)
                                                         : NULL;
}
