// The entry point: it registers the modules and functions, and nothing else.
#include "invindex.h"

#include "source/table.h"
#include "vtab/functions.h"
#include "vtab/module.h"

SQLITE_EXTENSION_INIT1

enum { OLDEST_SQLITE = 3040000 };

__attribute__((visibility("default"))) int sqlite3_invindex_init(sqlite3 *db, char **error_message,
                                                                 const sqlite3_api_routines *api) {
#ifndef SQLITE_CORE
    // Another thread may be using the table, so it is written only the first time.
    if (sqlite3_api != api) {
        SQLITE_EXTENSION_INIT2(api)
    }
#endif
    (void)api;
    if (sqlite3_libversion_number() < OLDEST_SQLITE) {
        if (error_message)
            *error_message = sqlite3_mprintf("invindex needs SQLite 3.40 or later, and this is %s",
                                             sqlite3_libversion());
        return SQLITE_ERROR;
    }
    if (functions_are_registered(db))
        return SQLITE_OK;
    Connection *connection = connection_create(db);
    if (!connection)
        return SQLITE_NOMEM;
    int code = sqlite3_create_collation(db, KEY_COLLATION, SQLITE_UTF8, NULL, key_collation);
    if (code == SQLITE_OK)
        code = modules_register(connection);
    if (code == SQLITE_OK)
        code = functions_register(connection);
    connection_release(connection);
    return code;
}
