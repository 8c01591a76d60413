// What the `unicode` tokenizer needs to know about a character.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    CHARACTER_SEPARATOR,
    CHARACTER_LETTER,    // or number
    CHARACTER_HANGUL,    // runs of it stand apart from other letters
    CHARACTER_SOLITARY,  // of a script written without spaces: a word by itself
    CHARACTER_FOLLOWING, // a mark or joiner: continues a word, never starts one
} CharacterClass;

CharacterClass character_class(int32_t character);
bool character_is_letter(int32_t character);
bool character_is_mark(int32_t character);
// Unicode's White_Space property.
bool character_is_space(int32_t character);
// Whether `accents=fold` drops this mark where it follows `base`.
bool character_is_accent(int32_t mark, int32_t base);
