// Hashes, for checksums and for tables.
#pragma once

#include "base/bytes.h"

#include <xxhash.h>

static inline uint64_t hash_bytes(Bytes bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}

static inline uint64_t hash_number(uint64_t number, uint64_t seed) {
    return XXH3_64bits_withSeed(&number, sizeof number, seed);
}

// A value that differs between calls and between processes. For the connection's thread only.
// Only the system can tell processes apart, so os/random.c defines it.
uint64_t random_seed(void);
