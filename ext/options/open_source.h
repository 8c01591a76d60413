// Opens the source that an index's options name, whichever kind it is.
#pragma once

#include "options/setup.h"

// `shape` is a table source's, if the caller has read it already, or else NULL. NULL on failure.
Source *source_open(Task *task, Setup *setup, sqlite3 *db, const Shape *shape);
