#include "os/wasm/unsupported.h"

#include <errno.h>

OsError c_library_error(void) {
    return (OsError){errno == ENOMEM ? OS_NO_MEMORY : OS_OTHER, errno};
}

bool task_fail_os(Task *task, const char *what, Bytes name, OsError error) {
    if (error.kind == OS_NO_MEMORY)
        return task_out_of_memory(task);
    const char *description = error.number == NO_FILES.number
                                  ? "the WebAssembly build reads no directories or archives; put "
                                    "the text in a table, and index that with source="
                                  : strerror(error.number); // NOLINT(concurrency-mt-unsafe)
    return task_fail(task, SQLITE_ERROR, "%s '%.*s': %s", what, BYTES_FORMAT(name), description);
}
