#include "store/writeback.h"

#include "os/file_id.h"

#include <fcntl.h>

enum { DESCRIPTORS_TRIED = 256 };

// SQLite does not give out its descriptor, and closing one of our own would drop its locks.
void writeback_start(sqlite3 *db, const char *schema) {
    const char *path = sqlite3_db_filename(db, schema);
    struct stat wanted, found;
    if (!path || stat(path, &wanted) != 0)
        return;
    for (int descriptor = 0; descriptor < DESCRIPTORS_TRIED; descriptor++) {
        if (fstat(descriptor, &found) == 0 && is_same_file(file_id_of(&wanted), &found)) {
            sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
            return;
        }
    }
}
