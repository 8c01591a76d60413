// Files and directories, for reading. Paths have `/` between their parts.
#pragma once

#include "base/buffer.h"
#include "os/clock.h"
#include "os/error.h"

// An open file or directory.
typedef struct {
    intptr_t number;
} Handle;

#define NO_HANDLE ((Handle){-1})

static inline bool handle_is_open(Handle handle) {
    return handle.number != NO_HANDLE.number;
}

// Leaves NO_HANDLE, which it also accepts.
void handle_close(Handle *handle);

typedef enum { KIND_UNKNOWN, KIND_FILE, KIND_DIRECTORY, KIND_LINK, KIND_SPECIAL } FileKind;

// The same by whichever name a file is reached. But network and layered file systems can give
// different files the same one.
typedef struct {
    uint64_t device, inode;
} FileId;

static inline bool file_ids_equal(FileId a, FileId b) {
    return a.device == b.device && a.inode == b.inode;
}

typedef struct {
    FileKind kind;
    FileId id;
    uint64_t size; // files that are made as they are read often claim 0
    bool has_several_names;
    Moment modified; // the content; a program can set this
    Moment changed;  // anything about the file; no program can set this
} FileFacts;

typedef enum { STOP_AT_LINK, FOLLOW_LINK } LinkRule;

// The rule concerns the last part of the path. One that is not absolute here, as another platform's
// is not, is OS_MISSING.
OsError facts_of_path(const char *path, LinkRule rule, FileFacts *facts);
OsError facts_of_name(Handle directory, const char *name, LinkRule rule, FileFacts *facts);
OsError facts_of_handle(Handle handle, FileFacts *facts);

// An absolute path without links, to be freed.
OsError path_resolve(const char *path, char **resolved);

// A path that calls which take only a whole one will accept: `path` itself, or else a shorter way
// to the same file, which is `name` in `directory`. That is written into `room`.
const char *path_within_limit(Task *task, const char *path, Handle directory, const char *name,
                              Buffer *room);

// A directory that serves only to open others from. The rest take a relative path of any length.
OsError open_root(const char *path, Handle *root);
// The rule concerns every part of the path.
OsError open_directory(Handle from, Bytes path, LinkRule rule, Handle *directory);
// The rule concerns the last part. It never waits, as it might for ever if the file had become a
// FIFO. A process that has a lease on the file is asked to give it up, and meanwhile it is OS_BUSY.
OsError open_file(Handle from, Bytes path, LinkRule rule, Handle *file);

// `*got` is 0 at the end, and on failure.
OsError file_read(Handle file, uint8_t *to, size_t size, size_t *got);
OsError file_seek(Handle file, uint64_t offset);

// Visits each name but "." and "..", until `visit` returns false. It gives the kind if that costs
// nothing to learn.
typedef bool NameVisitor(void *context, const char *name, FileKind kind);
OsError directory_visit(Handle directory, NameVisitor *visit, void *context);

// SQLite's own VFS for this system, whichever the host has made the default. NULL if there is none.
sqlite3_vfs *native_vfs(void);
