// invindex_refresh(), with no arguments.
#pragma once

#include "index/maintain.h"

// Refreshes each live index of the main schema, and adds up their counts. One that fails does not
// keep the others from being refreshed.
bool refresh_live_indexes(Task *task, Connection *connection, RefreshCounts *counts);
