// The body of every vector kernel, in the compiler's portable vectors. The including file defines
// KERNEL_NAME, KERNEL_TARGET, the type Vector of signed bytes, and top_bits(Vector).
#pragma once

#include "text/kernel.h"

#include <string.h>

typedef struct {
    uint64_t word, not_ascii; // a bit for each byte of a block
} BlockMasks;

KERNEL_TARGET static inline BlockMasks classify_block(const AsciiClass *class, const uint8_t *text,
                                                      uint8_t *folded) {
    BlockMasks masks = {0, 0};
    int8_t case_bit = class->lowers_case ? 0x20 : 0;
    for (size_t at = 0; at < KERNEL_BLOCK; at += sizeof(Vector)) {
        Vector bytes, is_word = {0};
        memcpy(&bytes, text + at, sizeof bytes);
        bytes |= (bytes >= 'A') & (bytes <= 'Z') & case_bit;
        memcpy(folded + at, &bytes, sizeof bytes);
        for (unsigned i = 0; i < class->range_count; i++)
            is_word |= (bytes >= (int8_t) class->first[i]) & (bytes <= (int8_t) class->last[i]);
        masks.word |= top_bits(is_word) << at;
        masks.not_ascii |= top_bits(bytes) << at;
    }
    return masks;
}

// Writes where the set bits are. Writing a fixed dozen, wanted or not, keeps the branch
// predictable.
KERNEL_TARGET static inline uint32_t *list_bits(uint32_t *out, uint64_t bits, uint32_t base) {
    uint32_t *end = out + __builtin_popcountll(bits);
    do {
#pragma GCC unroll 12
        for (int i = 0; i < 12; i++) {
            *out++ = base + (uint32_t)__builtin_ctzll(bits | UINT64_C(1) << 63);
            bits &= bits - 1;
        }
    } while (bits);
    return end;
}

KERNEL_TARGET void KERNEL_NAME(const AsciiClass *class, const uint8_t *text, size_t size,
                               AsciiRuns *runs) {
    uint32_t *starts = runs->starts, *ends = runs->ends;
    uint64_t carry = 0;
    runs->scanned = size;
    for (uint32_t at = 0; at < runs->scanned; at += KERNEL_BLOCK) {
        const uint8_t *block = text + at;
        uint8_t last_block[KERNEL_BLOCK];
        if (size - at < KERNEL_BLOCK) {
            memset(last_block, 0x80, sizeof last_block);
            block = memcpy(last_block, block, size - at);
        }
        BlockMasks masks = classify_block(class, block, runs->folded + at);
        if (masks.not_ascii) {
            masks.word &= (masks.not_ascii - 1) & ~masks.not_ascii;
            runs->scanned = at + (size_t)__builtin_ctzll(masks.not_ascii);
        }
        uint64_t after_word = masks.word << 1 | carry;
        starts = list_bits(starts, masks.word & ~after_word, at);
        ends = list_bits(ends, ~masks.word & after_word, at);
        carry = masks.word >> 63;
    }
    *ends = (uint32_t)runs->scanned; // for a run that fills the last block to its end
    runs->count = (size_t)(starts - runs->starts);
}
