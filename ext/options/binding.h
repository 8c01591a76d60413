// Ties a new index's options to what they name: an absolute directory, a table as the schema spells
// it, its key, whether it can be live, and the stop words.
#pragma once

#include "options/setup.h"

// Stores the options. The setup that comes back is loaded from the store; NULL on failure.
Setup *options_bind(Task *task, Store *store, Setup *as_typed);
