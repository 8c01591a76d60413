#include "build/vocabulary.h"

#include "base/hash.h"

enum { SLAB_BYTES = 2 * MAX_WORD_BYTES, LOOKUP_GROUP = 128 };

typedef struct {
    uint64_t low, high;
} ShortKey;

void vocabulary_open(Vocabulary *vocabulary, uint64_t seed) {
    *vocabulary = (Vocabulary){.seeds = {hash_number(0, seed), hash_number(1, seed)}};
}

void vocabulary_clear(Vocabulary *vocabulary) {
    for (size_t i = 0; i < vocabulary->slabs.count; i++)
        free(vocabulary->slabs.items[i]);
    ARRAY_FREE(&vocabulary->slabs);
    ARRAY_FREE(&vocabulary->words);
    free(vocabulary->slots);
    vocabulary->slots = NULL;
    vocabulary->slot_count = 0;
}

size_t vocabulary_memory(const Vocabulary *vocabulary) {
    return vocabulary->words.count * sizeof(Word) + vocabulary->slot_count * sizeof(uint32_t) +
           vocabulary->slabs.count * SLAB_BYTES;
}

// Reads 16 bytes whatever the size. A long word gets a key that no stored word has.
static inline ShortKey short_key(const uint8_t *bytes, size_t size) {
    static const uint8_t ones_then_zeros[32] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                255, 255, 255, 255, 255, 255, 255, 255};
    size_t kept = MIN(size, SHORT_WORD_BYTES + 1);
    const uint8_t *mask = ones_then_zeros + 16 - kept;
    return (ShortKey){load_u64(bytes) & load_u64(mask),
                      (load_u64(bytes + 8) & load_u64(mask + 8) & UINT64_MAX >> 8) | (uint64_t)kept
                                                                                         << 56};
}

static inline uint32_t hash_short(const uint64_t seeds[2], ShortKey key) {
    __extension__ unsigned __int128 product = key.low ^ seeds[0];
    product *= key.high ^ seeds[1];
    return (uint32_t)(((uint64_t)product ^ (uint64_t)(product >> 64)) * seeds[1] >> 32);
}

static uint32_t hash_of(const Vocabulary *vocabulary, const Word *word) {
    if (word->key[1] >> 56 == LONG_WORD_TAG)
        return (uint32_t)(word->key[1] >> 16);
    return hash_short(vocabulary->seeds, (ShortKey){word->key[0], word->key[1]});
}

static bool rehash(Task *task, Vocabulary *vocabulary, size_t slot_count) {
    free(vocabulary->slots);
    uint32_t *slots = vocabulary->slots = allocate(task, slot_count, sizeof *slots);
    vocabulary->slot_count = slots ? slot_count : 0;
    for (uint32_t number = 1; slots && number < vocabulary->words.count && task_tick(task, number);
         number++) {
        size_t at = hash_of(vocabulary, &vocabulary->words.items[number]);
        while (slots[at & (slot_count - 1)] != 0)
            at++;
        slots[at & (slot_count - 1)] = number;
    }
    return task_ok(task);
}

bool vocabulary_reserve(Task *task, Vocabulary *vocabulary, size_t more) {
    size_t needed = vocabulary->words.count + more + 1;
    if (!ARRAY_RESERVE(task, &vocabulary->words, needed + 1)) // one more serves as PADDING
        return false;
    if (vocabulary->words.count == 0)
        vocabulary->words.items[vocabulary->words.count++] = (Word){0};
    size_t slot_count = MAX(vocabulary->slot_count, 64);
    while (slot_count < 2 * needed)
        slot_count *= 4;
    return slot_count == vocabulary->slot_count || rehash(task, vocabulary, slot_count);
}

static const uint8_t *keep_long_word(Task *task, Vocabulary *vocabulary, Bytes word) {
    if (vocabulary->slabs.count == 0 || vocabulary->slab_used + word.size > SLAB_BYTES) {
        uint8_t *slab = malloc(SLAB_BYTES + PADDING);
        if (!slab || !ARRAY_PUSH(task, &vocabulary->slabs, slab)) {
            free(slab);
            task_out_of_memory(task);
            return NULL;
        }
        vocabulary->slab_used = 0;
    }
    uint8_t *copy = vocabulary->slabs.items[vocabulary->slabs.count - 1] + vocabulary->slab_used;
    vocabulary->slab_used += word.size;
    return memcpy(copy, word.data, word.size);
}

// The plain way, for words that are new, long, or not in their first slot.
static uint32_t find_or_add(Task *task, Vocabulary *vocabulary, Bytes bytes) {
    if (bytes.size == 0)
        return 0;
    bool is_long = bytes.size > SHORT_WORD_BYTES;
    ShortKey key = short_key(bytes.data, bytes.size);
    uint32_t hash = is_long ? (uint32_t)hash_bytes(bytes, vocabulary->seeds[0])
                            : hash_short(vocabulary->seeds, key);
    if (is_long)
        key.high = (uint64_t)LONG_WORD_TAG << 56 | (uint64_t)hash << 16 | bytes.size;
    uint32_t *slot;
    for (size_t at = hash; *(slot = &vocabulary->slots[at & (vocabulary->slot_count - 1)]); at++) {
        const Word *word = &vocabulary->words.items[*slot];
        if (word->key[1] == key.high &&
            (is_long ? bytes_equal(word_bytes(word), bytes) : word->key[0] == key.low))
            return *slot;
    }
    if (is_long)
        key.low = (uintptr_t)keep_long_word(task, vocabulary, bytes);
    if (is_long && !key.low)
        return 0;
    vocabulary->words.items[vocabulary->words.count] = (Word){.key = {key.low, key.high}};
    return *slot = (uint32_t)vocabulary->words.count++;
}

bool vocabulary_number(Task *task, Vocabulary *vocabulary, const TokenBatch *batch,
                       const BatchWords *words, uint32_t *numbers, size_t stride) {
    if (!vocabulary_reserve(task, vocabulary, batch->count))
        return false;
    const uint64_t seeds[2] = {vocabulary->seeds[0], vocabulary->seeds[1]};
    const uint32_t *slots = vocabulary->slots, mask = (uint32_t)vocabulary->slot_count - 1;
    const Word *known = vocabulary->words.items;
    const uint8_t *bytes = batch->bytes.data;
    // Guessing for a group and checking afterwards lets the cache misses overlap.
    for (size_t first = 0; first < batch->count; first += LOOKUP_GROUP) {
        size_t count = MIN(LOOKUP_GROUP, batch->count - first);
        ShortKey keys[LOOKUP_GROUP];
        uint32_t guesses[LOOKUP_GROUP];
        for (size_t i = 0; i < count; i++) {
            keys[i] = short_key(bytes + words->start[first + i], words->size[first + i]);
            guesses[i] = hash_short(seeds, keys[i]) & mask;
            __builtin_prefetch(&slots[guesses[i]]);
        }
        for (size_t i = 0; i < count; i++) {
            guesses[i] = slots[guesses[i]];
            __builtin_prefetch(&known[guesses[i]]);
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t number = guesses[i];
            if ((known[number].key[0] ^ keys[i].low) | (known[number].key[1] ^ keys[i].high))
                number = find_or_add(task, vocabulary, batch_word(batch, words, first + i));
            numbers[(first + i) * stride] = number;
        }
    }
    return task_ok(task);
}
