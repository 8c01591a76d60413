// Stands in for musl's locales: there is only UTF-8, and a wide character has 32 bits.
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <wchar.h>

#define locale_t int
#define CURRENT_LOCALE ((locale_t){0})
#define UTF8_LOCALE 0
#undef MB_CUR_MAX
#define MB_CUR_MAX 4

#define wchar_t int32_t
#define mbrtowc musl_mbrtowc
#define wcrtomb musl_wcrtomb
size_t mbrtowc(wchar_t *character, const char *bytes, size_t size, mbstate_t *state);
size_t wcrtomb(char *bytes, wchar_t character, mbstate_t *state);
#define wctomb(bytes, character) wcrtomb(bytes, character, NULL)
