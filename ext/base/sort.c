// A merge sort that leaves short runs to qsort, and polls in between.
#include "base/sort.h"

#include <string.h>

#ifndef INVINDEX_TINY_BLOCKS
enum { LONGEST_RUN = 1 << 16 };
#else
enum { LONGEST_RUN = 4 };
#endif

typedef struct {
    size_t item_size;
    ContextComparer *compare;
    void *context;
    char *spare; // room for half of the items
} Sorter;

static void merge(Task *task, const Sorter *sorter, char *out, char *right, const char *end) {
    size_t size = sorter->item_size;
    const char *left = memcpy(sorter->spare, out, (size_t)(right - out));
    for (size_t turn = 0; out < right && right < end && task_tick(task, turn); turn++) {
        bool takes_left = sorter->compare(left, right, sorter->context) <= 0;
        memcpy(out, takes_left ? left : right, size);
        left += takes_left ? size : 0;
        right += takes_left ? 0 : size;
        out += size;
    }
    memcpy(out, left, (size_t)(right - out));
}

static void sort_part(Task *task, const Sorter *sorter, char *items, size_t count) {
    size_t size = sorter->item_size;
    if (!task_poll(task))
        return;
    if (count <= LONGEST_RUN) {
        qsort_r(items, count, size, sorter->compare, sorter->context);
        return;
    }
    char *middle = items + count / 2 * size;
    sort_part(task, sorter, items, count / 2);
    sort_part(task, sorter, middle, count - count / 2);
    if (task_ok(task) && sorter->compare(middle - size, middle, sorter->context) > 0)
        merge(task, sorter, items, middle, items + count * size);
}

bool sort_items_with(Task *task, void *items, size_t count, size_t item_size,
                     ContextComparer *compare, void *context) {
    if (count > LONGEST_RUN) {
        Sorter sorter = {item_size, compare, context, allocate(task, count / 2, item_size)};
        if (sorter.spare)
            sort_part(task, &sorter, items, count);
        free(sorter.spare);
    } else if (count > 1) {
        qsort_r(items, count, item_size, compare, context);
    }
    return task_ok(task);
}

static int compare_plainly(const void *a, const void *b, void *compare) {
    return (*(Comparer **)compare)(a, b);
}

bool sort_items(Task *task, void *items, size_t count, size_t item_size, Comparer *compare) {
    if (count > LONGEST_RUN)
        return sort_items_with(task, items, count, item_size, compare_plainly, (void *)&compare);
    if (count > 1)
        qsort(items, count, item_size, compare);
    return task_ok(task);
}

bool numbers_sort_long(Task *task, uint32_t *items, size_t count) {
    if (count > LONGEST_RUN)
        return sort_items(task, items, count, sizeof *items, numbers_compare);
    numbers_sort(items, count);
    return task_ok(task);
}
