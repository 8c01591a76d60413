// Integers of equal bit width, packed lowest bit first. Both directions touch up to 8 bytes past
// the packed data, which PADDING allows for.
#pragma once

#include "base/bytes.h"

static inline unsigned bit_width(uint32_t value) {
    return value ? 32 - (unsigned)__builtin_clz(value) : 0;
}

static inline size_t packed_size(size_t count, unsigned width) {
    return (count * width + 7) / 8;
}

static inline uint8_t *bits_pack(uint8_t *to, const uint32_t *values, size_t count,
                                 unsigned width) {
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; i < count; i++) {
        pending |= (uint64_t)values[i] << pending_bits;
        pending_bits += width;
        store_u64(to, pending);
        to += pending_bits / 8;
        pending >>= pending_bits & ~7U;
        pending_bits %= 8;
    }
    return to + (pending_bits > 0);
}

static inline uint32_t bits_get(const uint8_t *packed, size_t index, unsigned width) {
    size_t bit = index * width;
    return (uint32_t)((load_u64(packed + bit / 8) >> (bit % 8)) & ((UINT64_C(1) << width) - 1));
}
