// The encodings that iconv.sed adds to musl's iconv, from the tables that write-tables.c makes.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "glibc_tables.inc"
#include "table_codes.h"

// Returns how many bytes the first character has, or 0 if they end within it.
static size_t read_by_table(unsigned type, const char *bytes, size_t size, unsigned *character) {
    unsigned node = ROOTS[type - FIRST_TABLE_TYPE];
    for (size_t i = 0; i < size; i++) {
        *character = NODES[node][(uint8_t)bytes[i]];
        node = *character - FIRST_NODE;
        if (node >= MOST_NODES)
            return i + 1;
    }
    return 0;
}

// GB18030's codes of four bytes, numbered from 0. Those of the first plane come in runs, each with
// its first code and character. From the 189,000th, they simply count the other planes.
static unsigned gb18030_character(unsigned code) {
    if (code >= GB18030_FIRST_PLANE_CODES)
        return code - 189000 < 0x100000 ? code - 189000 + 0x10000 : NO_CHARACTER;
    size_t run = sizeof GB18030_RUNS / sizeof *GB18030_RUNS - 1;
    while (GB18030_RUNS[run][0] > code)
        run--;
    return GB18030_RUNS[run][1] + code - GB18030_RUNS[run][0];
}
