// Block-max MaxScore: three ways to see that a document cannot reach the score of the best few
// found so far. Each only ever overestimates, so the best few are those of scoring every match.
#pragma once

#include "query/matcher.h"

// Children of a root OR that together cannot reach the threshold stop proposing documents.
void prune_children(Matcher *matcher, double threshold);

// Whether any document from `target` to `*window_end`, which this sets, could reach the threshold,
// going by the skip entries alone.
bool window_may_reach(Matcher *matcher, uint32_t target, double threshold, uint32_t *window_end);

// Whether the root's document could reach the threshold, going by counts alone. The document must
// lie in the window that window_may_reach last set.
bool document_may_reach(Matcher *matcher, double length_norm, double threshold);
