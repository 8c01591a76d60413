// Writes one segment that holds the live documents of several, without their text.
#pragma once

#include "invert/progress.h"
#include "store/snapshot.h"
#include "store/stream_writer.h"

// The members have at least one live document, and no live key in common. `progress` may be NULL.
bool segments_merge(Task *task, const Member *members, size_t count, ChunkSink sink,
                    Progress *progress);
