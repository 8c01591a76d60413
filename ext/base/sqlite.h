// SQLite's API: through the host's function table when loaded, directly when linked statically.
#pragma once

#include <sqlite3ext.h>

SQLITE_EXTENSION_INIT3
