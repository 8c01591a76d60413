// A stretch of text as ICU is shown it: in UTF-16, and spelled as its dictionaries spell, so that
// texts which fold alike are also split alike.
#pragma once

#include "text/fold.h"

#include <unicode/utypes.h>

// A cluster is a character with its marks, an emoji sequence, or a run of superscript digits.
typedef enum { CLUSTER_OTHER, CLUSTER_OF_WORD, CLUSTER_EMOJI } ClusterKind;

typedef struct {
    uint32_t start, end; // in bytes of the original
    ClusterKind kind;
} Cluster;

typedef struct {
    ARRAY(UChar) units;
    ARRAY(Cluster) clusters; // the one that each unit came from
    FoldScratch scratch;
    Buffer spelling;
} Window;

// Adds the text from `at` until the window has `size` units. Returns where it stopped.
size_t window_fill(Task *task, Window *window, Bytes text, size_t at, size_t size);
void window_free(Window *window);
