#include "invert/word_sort.h"

#include "base/sort.h"

enum { FEW_ITEMS = 24, DEEPEST_RADIX_BYTE = 24 };

static uint64_t digits_at(const Word *word, size_t depth) {
    Bytes bytes = word_bytes(word);
    if (depth >= bytes.size)
        return 0;
    uint64_t digits = __builtin_bswap64(load_u64(bytes.data + depth));
    return bytes.size - depth >= 8 ? digits : digits & ~(UINT64_MAX >> 8 * (bytes.size - depth));
}

static int compare_words(const void *a, const void *b) {
    return bytes_compare(word_bytes(((const SortItem *)a)->word),
                         word_bytes(((const SortItem *)b)->word));
}

static void insertion_sort(SortItem *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        SortItem item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].digits >= item.digits; at--) {
            if (items[at - 1].digits == item.digits && compare_words(&items[at - 1], &item) < 0)
                break;
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
}

// The items agree in their first `depth` bytes.
static void radix_sort(Task *task, SortItem *items, SortItem *spare, size_t count, size_t depth) {
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count);
        return;
    }
    if (depth == DEEPEST_RADIX_BYTE) {
        sort_items(task, items, count, sizeof *items, compare_words);
        return;
    }
    for (size_t i = 0; depth % 8 == 0 && i < count && task_tick(task, i); i++)
        items[i].digits = digits_at(items[i].word, depth);
    if (!task_ok(task))
        return;
    unsigned shift = 56 - 8 * (depth % 8);
    uint32_t ends[256] = {0};
    for (size_t i = 0; i < count; i++)
        ends[items[i].digits >> shift & 255]++;
    for (uint32_t digit = 0, start = 0; digit < 256; digit++) {
        uint32_t size = ends[digit];
        ends[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count && task_tick(task, i); i++)
        spare[ends[items[i].digits >> shift & 255]++] = items[i];
    if (!task_ok(task))
        return;
    memcpy(items, spare, count * sizeof *items);
    for (uint32_t digit = 0, start = 0; digit < 256; start = ends[digit++])
        if (ends[digit] - start > 1)
            radix_sort(task, items + start, spare, ends[digit] - start, depth + 1);
}

bool words_sort(Task *task, const Vocabulary *vocabulary, uint32_t *numbers, size_t count,
                SortItem *scratch) {
    const Word *words = vocabulary->words.items;
    SortItem *items = allocate(task, count, sizeof *items);
    if (!items)
        return false;
    for (size_t i = 0; i < count && task_tick(task, i); i++)
        items[i].word = &words[numbers[i]];
    if (task_ok(task))
        radix_sort(task, items, scratch, count, 0);
    for (size_t i = 0; i < count && task_tick(task, i); i++)
        numbers[i] = (uint32_t)(items[i].word - words);
    free(items);
    return task_ok(task);
}
