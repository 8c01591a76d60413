#include "text/fold.h"

#include "base/document.h"
#include "text/characters.h"
#include "text/utf8.h"

enum {
    LONGEST_DECOMPOSITION = 18, // U+FDFA's
    // Composing never leaves less than a byte for every two code points.
    ENOUGH_CODE_POINTS = 2 * MAX_WORD_BYTES + 64,
    CURLY_APOSTROPHE = 0x2019,
    DOT_ABOVE = 0x0307,
    CLASS_ABOVE = 230,
};

static int combining_class(int32_t character) {
    return utf8proc_get_property(character)->combining_class;
}

// A counting sort. utf8proc's own ordering is quadratic in a run of marks.
static bool sort_marks(Task *task, CodePoints *points, size_t from, size_t to) {
    if (!ARRAY_RESERVE(task, points, points->count + to - from))
        return false;
    int32_t *sorted = points->items + points->count;
    uint32_t starts[257] = {0};
    for (size_t i = from; i < to; i++)
        starts[combining_class(points->items[i]) + 1]++;
    for (size_t i = 1; i < LENGTH_OF(starts); i++)
        starts[i] += starts[i - 1];
    for (size_t i = from; i < to; i++)
        sorted[starts[combining_class(points->items[i])]++] = points->items[i];
    memcpy(points->items + from, sorted, (to - from) * sizeof *sorted);
    return true;
}

static bool order_marks(Task *task, CodePoints *points) {
    for (size_t from = 0; from < points->count;) {
        size_t to = from;
        bool is_ordered = true;
        for (int previous = 0; to < points->count; to++) {
            int current = combining_class(points->items[to]);
            if (current == 0)
                break;
            is_ordered &= previous <= current;
            previous = current;
        }
        if (!is_ordered && !sort_marks(task, points, from, to))
            return false;
        from = to + 1;
    }
    return true;
}

static bool decompose(Task *task, CodePoints *points, Bytes word, utf8proc_option_t options) {
    points->count = 0;
    for (size_t at = 0, turn = 0; at < word.size && points->count < ENOUGH_CODE_POINTS; turn++) {
        if (!task_tick(task, turn) ||
            !ARRAY_RESERVE(task, points, points->count + LONGEST_DECOMPOSITION))
            return false;
        int boundary = 0;
        utf8proc_ssize_t added =
            utf8proc_decompose_char(utf8_next(word, &at), points->items + points->count,
                                    LONGEST_DECOMPOSITION, options, &boundary);
        points->count += added > 0 && added <= LONGEST_DECOMPOSITION ? (size_t)added : 0;
    }
    return order_marks(task, points);
}

static bool compose(Task *task, CodePoints *points, Buffer *out) {
    utf8proc_ssize_t count = utf8proc_normalize_utf32(
        points->items, (utf8proc_ssize_t)points->count, UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    for (utf8proc_ssize_t i = 0; i < count; i++)
        utf8_append(task, out, points->items[i]);
    return task_ok(task);
}

bool fold_case(Task *task, CodePoints *scratch, Bytes word, bool straighten_apostrophes,
               Buffer *out) {
    if (!decompose(task, scratch, word,
                   UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE))
        return false;
    size_t kept = 0;
    bool follows_i = false;
    for (size_t i = 0; i < scratch->count; i++) {
        int32_t character = scratch->items[i];
        // İ has by now become an i with a second dot.
        if (character == DOT_ABOVE && follows_i)
            continue;
        int place = combining_class(character);
        follows_i = character == 'i' || (follows_i && place > 0 && place < CLASS_ABOVE);
        scratch->items[kept++] =
            character == CURLY_APOSTROPHE && straighten_apostrophes ? '\'' : character;
    }
    scratch->count = kept;
    return compose(task, scratch, out);
}

// These letters have no decomposition to strip.
static int32_t without_stroke(int32_t character) {
    switch (character) {
    case 0x0142:
        return 'l';
    case 0x00f8:
        return 'o';
    case 0x0111:
        return 'd';
    case 0x0131:
        return 'i';
    default:
        return character;
    }
}

bool fold_accents(Task *task, CodePoints *scratch, Bytes word, Buffer *out) {
    if (!decompose(task, scratch, word, UTF8PROC_DECOMPOSE))
        return false;
    size_t kept = 0;
    int32_t base = 0;
    for (size_t i = 0; i < scratch->count; i++) {
        int32_t character = scratch->items[i];
        if (!character_is_mark(character))
            base = character;
        else if (character_is_accent(character, base))
            continue;
        scratch->items[kept++] = without_stroke(character);
    }
    scratch->count = kept;
    return compose(task, scratch, out);
}
