// Remembers what a slow step made of short words. A newcomer simply takes over its slot, so the
// size is fixed and the frequent words stay.
#pragma once

#include "base/buffer.h"

typedef struct {
    struct WordCacheSlot *slots;
    size_t misses;
} WordCache;

// Appends the remembered result to `out`, if there is one.
bool word_cache_get(Task *task, const WordCache *cache, Bytes word, Buffer *out);
void word_cache_put(Task *task, WordCache *cache, Bytes word, Bytes result);
void word_cache_free(WordCache *cache);
