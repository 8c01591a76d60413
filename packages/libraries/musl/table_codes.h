// What write-tables.c and tables.h agree on.
//
// An encoding is a tree. A node has an entry for each value of the next byte: a character,
// NO_CHARACTER, or FIRST_NODE plus the number of another node. The surrogates are free for that.
#pragma once

enum { FIRST_NODE = 0xd800, MOST_NODES = 0x800, NO_CHARACTER = 0xffff };

// musl has a byte for the type of each encoding, and leaves these unused.
enum { FIRST_TABLE_TYPE = 0201, LAST_TABLE_TYPE = 0277 };

enum { GB18030_FIRST_PLANE_CODES = 39420 };
