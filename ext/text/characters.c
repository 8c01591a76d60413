// utf8proc has no script property, so scripts are told by their ranges.
#include "text/characters.h"

#include "base/array.h"

#include <utf8proc.h>

typedef struct {
    int32_t first, last;
} Range;

static const Range SOLITARY[] = {
    {0x0e00, 0x0eff},   // Thai, Lao
    {0x1000, 0x109f},   // Myanmar
    {0x1780, 0x17ff},   // Khmer
    {0x3005, 0x3007},   // 々 〆 〇
    {0x3021, 0x30ff},   // Hangzhou numerals, repeat marks, hiragana, katakana
    {0x31f0, 0x31ff},   // katakana extensions
    {0x3400, 0x9fff},   // Han
    {0xa9e0, 0xa9ff},   // Myanmar extension B
    {0xaa60, 0xaa7f},   // Myanmar extension A
    {0xf900, 0xfaff},   // Han compatibility forms
    {0xff66, 0xff9d},   // half-width katakana
    {0x1aff0, 0x1b16f}, // historic and small kana
    {0x20000, 0x3ffff}, // Han extensions
};

static const Range HANGUL[] = {
    {0x1100, 0x11ff}, {0x3130, 0x318f}, {0xa960, 0xa97f}, {0xac00, 0xd7ff}, {0xffa0, 0xffdc},
};

static const Range LATIN_GREEK_CYRILLIC[] = {
    {0x0041, 0x005a}, {0x0061, 0x007a}, {0x00c0, 0x02af}, {0x0370, 0x03e1},
    {0x03f0, 0x052f}, {0x1c80, 0x1c8f}, {0x1d00, 0x1dbf}, {0x1e00, 0x1fff},
    {0x2c60, 0x2c7f}, {0xa640, 0xa69f}, {0xa720, 0xa7ff}, {0xab30, 0xab6f},
};

// The madda and hamza, U+0653 to U+0655, are left out: they make letters, not vowels.
static const Range VOWEL_POINTS[] = {
    {0x0591, 0x05c7},
    {0x064b, 0x0652},
    {0x0656, 0x065e},
    {0x0670, 0x0670},
};

// The combining marks that belong to no one script, and Cyrillic's own.
static const Range ACCENTS[] = {
    {0x0300, 0x036f}, {0x0483, 0x0489}, {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff}, {0xfe20, 0xfe2f},
};

#define IS_IN(ranges, character) is_in(ranges, LENGTH_OF(ranges), character)

static bool is_in(const Range *ranges, size_t count, int32_t character) {
    for (size_t i = 0; i < count && ranges[i].first <= character; i++)
        if (character <= ranges[i].last)
            return true;
    return false;
}

static bool is_joiner(int32_t character) {
    return character == 0x00ad || character == 0x200c || character == 0x200d || character == 0x2060;
}

// Unicode calls these two letters, but they voice the half-width kana before them.
static bool is_voicing_sign(int32_t character) {
    return character == 0xff9e || character == 0xff9f;
}

static bool is_mark_category(utf8proc_category_t category) {
    return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

CharacterClass character_class(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    if (is_mark_category(category) || is_joiner(character) || is_voicing_sign(character))
        return CHARACTER_FOLLOWING;
    if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO)
        return CHARACTER_SEPARATOR;
    if (IS_IN(SOLITARY, character))
        return CHARACTER_SOLITARY;
    return IS_IN(HANGUL, character) ? CHARACTER_HANGUL : CHARACTER_LETTER;
}

bool character_is_letter(int32_t character) {
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

bool character_is_mark(int32_t character) {
    return is_mark_category(utf8proc_category(character));
}

bool character_is_space(int32_t character) {
    if (character < 0x80)
        return character == ' ' || (character >= '\t' && character <= '\r');
    utf8proc_category_t category = utf8proc_category(character);
    return character == 0x85 ||
           (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

bool character_is_accent(int32_t mark, int32_t base) {
    return IS_IN(VOWEL_POINTS, mark) || (IS_IN(ACCENTS, mark) && IS_IN(LATIN_GREEK_CYRILLIC, base));
}
