// Writes out text with its hits: whole, as a snippet, or as the cells of a concordance.
#pragma once

#include "query/hits.h"

typedef enum { STYLE_TEXT, STYLE_HTML } Style;

// All of these append to `out`.
bool passage_highlight(Task *task, const TextHits *text_hits, Style style, Buffer *out);
bool passage_snippet(Task *task, const TextHits *text_hits, size_t term_count, size_t words,
                     Style style, Buffer *out);

typedef enum { CELL_BEFORE, CELL_HIT, CELL_AFTER } Cell;

bool passage_cell(Task *task, const TextHits *text_hits, const Hit *hit, Cell cell, size_t context,
                  Buffer *out);
