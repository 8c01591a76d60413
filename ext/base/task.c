#include "base/task.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool task_fail(Task *task, int code, const char *format, ...) {
    if (!task_ok(task))
        return false;
    task->code = code;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&task->message, format, arguments) < 0) {
        task->message = NULL;
        task->code = SQLITE_NOMEM;
    }
    va_end(arguments);
    return false;
}

bool task_out_of_memory(Task *task) {
    if (task_ok(task))
        task->code = SQLITE_NOMEM;
    return false;
}

bool task_interrupted(Task *task) {
    return task_fail(task, SQLITE_INTERRUPT, "interrupted");
}

bool task_corrupt(Task *task, const char *what) {
    return task_fail(task, SQLITE_CORRUPT_VTAB,
                     "the stored index is corrupt (%s); invindex_rebuild builds it afresh", what);
}

bool task_fail_errno(Task *task, const char *what, const char *name, int error_number) {
    if (error_number == ENOMEM)
        return task_out_of_memory(task);
    char description[128];
    return task_fail(task, SQLITE_ERROR, "%s '%s': %s", what, name,
                     strerror_r(error_number, description, sizeof description));
}

void task_adopt(Task *task, Task *from) {
    if (task_ok(task)) {
        task->code = from->code;
        task->message = from->message;
        from->message = NULL;
    }
    task_clear(from);
}

void task_clear(Task *task) {
    free(task->message);
    task->message = NULL;
    task->code = SQLITE_OK;
}
