// Sorting that can be interrupted, which qsort cannot: it takes seconds over millions of items.
#pragma once

#include "base/task.h"

typedef int Comparer(const void *a, const void *b);
typedef int ContextComparer(const void *a, const void *b, void *context);

// If the task fails, the items are all still there, in no particular order.
bool sort_items(Task *task, void *items, size_t count, size_t item_size, Comparer *compare);
bool sort_items_with(Task *task, void *items, size_t count, size_t item_size,
                     ContextComparer *compare, void *context);

#define SORT(task, array, compare)                                                                 \
    sort_items(task, (array)->items, (array)->count, sizeof(*(array)->items), compare)
