// Keywords in markup, which are ASCII in any case.
#pragma once

#include "base/bytes.h"

static inline Bytes skip_white(Bytes text) {
    size_t at = 0;
    while (at < text.size && text.data[at] <= ' ')
        at++;
    return bytes_from(text, at);
}

// The word is in lower case.
static inline bool starts_with_word(Bytes text, const char *word) {
    size_t at = 0;
    while (word[at] && at < text.size && ascii_lower(text.data[at]) == (uint8_t)word[at])
        at++;
    return !word[at];
}

// Each of `names` has a space before and after it.
static inline bool is_among(const char *name, const char *names) {
    size_t size = strlen(name);
    for (const char *at = names; size > 0 && (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[size] == ' ')
            return true;
    return false;
}

// All that follows the first `key = `, or `key: `; or nothing.
static inline Bytes value_after(Bytes text, const char *key, uint8_t sign) {
    for (size_t at = 0; at < text.size; at++) {
        if (!starts_with_word(bytes_from(text, at), key) || (at > 0 && text.data[at - 1] == '-'))
            continue;
        Bytes rest = skip_white(bytes_from(text, at + strlen(key)));
        if (rest.size > 0 && rest.data[0] == sign)
            return skip_white(bytes_from(rest, 1));
    }
    return (Bytes){0};
}
