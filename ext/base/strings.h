// Collections of byte strings: a list, and a set that numbers its strings in order of arrival.
#pragma once

#include "base/buffer.h"

typedef struct {
    Buffer bytes;
    ARRAY(size_t) ends;
} StringList;

static inline size_t string_count(const StringList *list) {
    return list->ends.count;
}

// Valid until the list next grows.
static inline Bytes string_at(const StringList *list, size_t index) {
    size_t start = index ? list->ends.items[index - 1] : 0;
    return bytes_slice(buffer_bytes(&list->bytes), start, list->ends.items[index]);
}

bool string_list_add(Task *task, StringList *list, Bytes string);
bool string_list_add_all(Task *task, StringList *list, const StringList *more);
void string_list_truncate(StringList *list, size_t count);
// Sorts, and keeps one of each run of equal strings. `compare` takes two `const Bytes *`.
bool string_list_sort_distinct(Task *task, StringList *list,
                               int (*compare)(const void *, const void *));
bool string_list_has(const StringList *sorted, Bytes string,
                     int (*compare)(const void *, const void *));
void string_list_free(StringList *list);
int compare_strings(const void *a, const void *b);

typedef struct {
    StringList strings;
    uint32_t *slots; // a string's number plus one
    size_t slot_count;
    uint64_t seed;
} StringSet;

#define NOT_IN_SET UINT32_MAX

// The string's number, new if need be; NOT_IN_SET on failure. For the connection's thread only.
uint32_t string_set_add(Task *task, StringSet *set, Bytes string);
uint32_t string_set_find(const StringSet *set, Bytes string);
void string_set_free(StringSet *set);
