#include "store/peaks.h"

// Of two pairs with one tf, the shorter comes last and so displaces the other.
static int compare_pairs(const void *a, const void *b) {
    const Peak *left = a, *right = b;
    return left->group != right->group ? ORDER(left->group, right->group)
           : left->tf != right->tf     ? ORDER(left->tf, right->tf)
                                       : ORDER(right->length, left->length);
}

// Negative if `middle` lies under the line from `low` to `high`, and 0 if on it. With all numbers
// below 2^31 the products are exact.
static int64_t height_over(Peak low, Peak middle, Peak high) {
    return ((int64_t)middle.tf - low.tf) * ((int64_t)high.length - low.length) -
           ((int64_t)high.tf - low.tf) * ((int64_t)middle.length - low.length);
}

static bool is_sorted(const Peak *pairs, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (compare_pairs(&pairs[i - 1], &pairs[i]) > 0)
            return false;
    return true;
}

// A pair on the line between two others is kept: rounding might give it the best score of the
// three.
void peaks_reduce(Peaks *peaks, size_t from) {
    size_t count = peaks->count - from, kept = 0;
    if (count < 2)
        return;
    Peak *pairs = peaks->items + from;
    if (!is_sorted(pairs, count))
        qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (size_t i = 0; i < count; i++) {
        Peak next = pairs[i];
        for (; kept > 0 && pairs[kept - 1].group == next.group; kept--) {
            Peak last = pairs[kept - 1];
            Peak before =
                kept > 1 && pairs[kept - 2].group == next.group ? pairs[kept - 2] : (Peak){0};
            if (last.length < next.length && height_over(before, last, next) >= 0)
                break;
        }
        pairs[kept++] = next;
    }
    peaks->count = from + kept;
}

bool peaks_write(Task *task, Buffer *out, const Peak *peaks, size_t count) {
    uint8_t *to = buffer_room(task, out, count * 4 * VARINT32_MAX);
    if (!to)
        return false;
    Peak last = {0};
    for (size_t i = 0; i < count; last = peaks[i++]) {
        if (peaks[i].group != last.group) {
            to = varint_put(varint_put(to, 0), peaks[i].group - last.group);
            last = (Peak){0};
        }
        to = varint_put(varint_put(to, peaks[i].tf - last.tf), peaks[i].length - last.length);
    }
    buffer_end_at(out, to);
    return true;
}

bool peaks_cover(ByteReader in, Peak pair) {
    Peak low = {0};
    for (Peak high = {0}; peak_read(&in, &high);) {
        if ((pair.tf | pair.length | high.tf | high.length) > INT32_MAX)
            return false;
        if (high.group != pair.group)
            continue;
        if (high.tf >= pair.tf)
            return height_over(low, pair, high) <= 0;
        low = high;
    }
    return false;
}
