#include "options/open_source.h"

Source *source_open(Task *task, Setup *setup, sqlite3 *db, const Shape *shape) {
    if (!setup_need_encoding(task, setup))
        return NULL;
    return setup->table.name ? table_open(task, db, &setup->table, shape, READ_TEXT)
                             : directory_open(task, db, &setup->directory);
}
