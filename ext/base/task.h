// A Task is one piece of work that can fail or be interrupted. The first failure sticks, and
// fallible functions do nothing once it has, so a run of steps needs one check at its end.
#pragma once

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

// To GCC, `printf` means the dialect of the platform's oldest C library.
#ifdef __clang__
#define STANDARD_PRINTF printf
#else
#define STANDARD_PRINTF gnu_printf
#endif

typedef struct Task {
    int code;      // an SQLite result code
    char *message; // NULL where the code says it all
    void (*poll)(struct Task *task, void *context);
    void *poll_context;
} Task;

static inline bool task_ok(const Task *task) {
    return task->code == SQLITE_OK;
}

// These record a failure and return false.
bool task_fail(Task *task, int code, const char *format, ...)
    __attribute__((format(STANDARD_PRINTF, 3, 4)));
bool task_out_of_memory(Task *task);
bool task_interrupted(Task *task);
bool task_corrupt(Task *task, const char *what);

// The fault is one document's own, so the option `invalid` decides what comes of it. The message
// goes on from "cannot read 'a.docx': ", as "it is encrypted" does. SQLite never sees this code.
enum { CODE_UNREADABLE = SQLITE_ERROR | 0xff << 8 };
#define task_unreadable(task, ...) task_fail(task, CODE_UNREADABLE, __VA_ARGS__)

// Whether the task has failed in a way that one document can cause, and that spares the others.
static inline bool task_may_blame_document(const Task *task) {
    return task->code == SQLITE_ERROR || task->code == SQLITE_TOOBIG ||
           task->code == CODE_UNREADABLE;
}

// Long loops call this, to learn that the work is no longer wanted.
static inline bool task_poll(Task *task) {
    if (task_ok(task) && task->poll)
        task->poll(task, task->poll_context);
    return task_ok(task);
}

// Polls on every few thousandth turn of a tight loop.
static inline bool task_tick(Task *task, size_t turn) {
    return turn % 4096 == 4095 ? task_poll(task) : task_ok(task);
}

// A task that is interrupted along with this one, but has its own failure.
static inline Task task_beside(const Task *task) {
    return (Task){.poll = task->poll, .poll_context = task->poll_context};
}

// Moves a failure from one task to another, unless that one has its own.
void task_adopt(Task *task, Task *from);
void task_clear(Task *task);
