// The walk holds one listing for each level and one open directory, so neither the number of files
// nor the depth of the tree is limited by memory, the stack or descriptors.
#include "source/directory.h"

#include "base/hash.h"
#include "base/key.h"
#include "source/databases.h"
#include "source/file_content.h"
#include "source/listing.h"
#include "source/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    StringList names;
    size_t next, path_size;
    FileId id;
} Level;

typedef struct {
    Source source;
    const DirectoryRules *rules;
    Root root;
    OwnFiles own_files;
    struct timespec opened_at;
    Bytes only_file; // if the rules name a file
    Buffer path;     // absolute, of the entry in hand
    size_t root_size;
    bool has_started;
    ARRAY(Level) levels;
    int directory; // the deepest level's, or -1 if that has to be opened again
    Buffer key;
} Walk;

static Bytes relative_path(const Walk *walk) {
    return bytes_from(buffer_bytes(&walk->path), walk->root_size);
}

static bool fail_to_read(Task *task, Walk *walk, int error_number) {
    return task_fail_errno(task, "cannot read", buffer_string(&walk->path), error_number);
}

// An entry may vanish between being listed and being looked at; then it simply is not there.
static bool has_vanished(int error_number) {
    return error_number == ENOENT || error_number == ENOTDIR;
}

static bool matches_any(const Patterns *patterns, Walk *walk) {
    return patterns_match(patterns, buffer_string(&walk->path) + walk->root_size);
}

static uint64_t stamp_of(const Walk *walk, const struct stat *status, DocumentStatus kind) {
    // File times advance in ticks: of milliseconds if they have a fraction, else of up to 2 s.
    double tick = status->st_ctim.tv_nsec ? 0.02 : 2;
    double age = difftime(walk->opened_at.tv_sec, status->st_ctim.tv_sec) +
                 (double)(walk->opened_at.tv_nsec - status->st_ctim.tv_nsec) / 1e9;
    if (age < tick)
        return STAMP_UNSETTLED;
    int64_t facts[] = {status->st_size,         (int64_t)status->st_ino, status->st_mtim.tv_sec,
                       status->st_mtim.tv_nsec, status->st_ctim.tv_sec,  status->st_ctim.tv_nsec};
    return hash_bytes((Bytes){(const uint8_t *)facts, sizeof facts}, kind) | 2;
}

static bool is_entered(const Walk *walk, const struct stat *directory) {
    for (size_t i = 0; i < walk->levels.count; i++)
        if (is_same_file(walk->levels.items[i].id, directory))
            return true;
    return false;
}

// Makes an entry of the non-directory in hand. False if it is not to be listed.
static bool describe(Task *task, Walk *walk, int directory, Entry *entry) {
    const char *path = buffer_string(&walk->path);
    const char *name = (const char *)path_base_name(bytes_of(path)).data;
    struct stat status, target;
    if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return !has_vanished(errno) && fail_to_read(task, walk, errno);
    if (S_ISLNK(status.st_mode) && walk->rules->follows_links) {
        if (fstatat(directory, name, &target, 0) != 0) {
            if (!has_vanished(errno) && errno != ELOOP)
                return fail_to_read(task, walk, errno);
        } else if (!is_entered(walk, &target)) {
            status = target;
        }
    }
    *entry = (Entry){.status = S_ISLNK(status.st_mode) ? STATUS_LINK : STATUS_SPECIAL};
    if (S_ISREG(status.st_mode)) {
        char shortcut[NAME_MAX + 32]; // SQLite's VFS takes only whole paths
        if (walk->path.size >= PATH_MAX) {
            snprintf(shortcut, sizeof shortcut, "/proc/self/fd/%d/%s", directory, name);
            path = shortcut;
        }
        DatabaseKind kind =
            database_kind(task, &walk->own_files, path, walk->rules->follows_links, &status);
        if (kind == OWN_DATABASE)
            return false;
        entry->status = kind == OTHER_DATABASE ? STATUS_BINARY : STATUS_INDEXED;
        entry->size = (uint64_t)status.st_size;
    }
    entry->stamp = stamp_of(walk, &status, entry->status);
    key_from_text(task, &walk->key, relative_path(walk));
    entry->key = buffer_bytes(&walk->key);
    return task_ok(task) && !S_ISDIR(status.st_mode);
}

static void set_directory(Walk *walk, int directory) {
    if (walk->directory >= 0)
        close(walk->directory);
    walk->directory = directory;
}

// Opens the directory whose path, with its final slash, is the first `path_size` bytes in hand.
static int open_directory(const Walk *walk, size_t path_size, bool refuses_links) {
    Bytes path = path_size > walk->root_size
                     ? bytes_slice(buffer_bytes(&walk->path), walk->root_size, path_size - 1)
                     : bytes_of(".");
    return path_open(walk->root.descriptor, path, O_RDONLY | O_DIRECTORY, refuses_links);
}

// Starts from the parent if that is open, or going down a chain would take quadratic time.
static int open_directory_in_hand(const Walk *walk) {
    if (walk->directory < 0)
        return open_directory(walk, walk->path.size, false);
    size_t parent_size = walk->levels.items[walk->levels.count - 1].path_size;
    Bytes name = bytes_slice(buffer_bytes(&walk->path), parent_size, walk->path.size - 1);
    return path_open(walk->directory, name, O_RDONLY | O_DIRECTORY, false);
}

// Goes down into the directory in hand, unless we are inside it already.
static void enter(Task *task, Walk *walk) {
    int directory = open_directory_in_hand(walk);
    struct stat status;
    if (directory < 0 || fstat(directory, &status) != 0) {
        if (!has_vanished(errno) || walk->levels.count == 0)
            fail_to_read(task, walk, errno);
        if (directory >= 0)
            close(directory);
        return;
    }
    if (is_entered(walk, &status)) {
        close(directory);
        return;
    }
    set_directory(walk, directory);
    Level level = {.path_size = walk->path.size, .id = file_id_of(&status)};
    int error_number = listing_read(task, directory, walk->rules->follows_links, &level.names);
    if (error_number)
        fail_to_read(task, walk, error_number);
    if (!task_ok(task) || !ARRAY_PUSH(task, &walk->levels, level))
        string_list_free(&level.names);
}

static void leave(Walk *walk) {
    string_list_free(&walk->levels.items[--walk->levels.count].names);
    set_directory(walk, -1);
}

static bool describe_if_matched(Task *task, Walk *walk, size_t directory_size, Entry *entry) {
    if (!patterns_are_empty(&walk->rules->globs) && !matches_any(&walk->rules->globs, walk)) {
        walk->source.unmatched_files++;
        return false;
    }
    if (walk->directory < 0)
        walk->directory = open_directory(walk, directory_size, false);
    if (walk->directory < 0)
        return !has_vanished(errno) && fail_to_read(task, walk, errno);
    return describe(task, walk, walk->directory, entry);
}

// Takes the next name of the deepest level. True if that makes an entry.
static bool step(Task *task, Walk *walk, Entry *entry) {
    Level *level = &walk->levels.items[walk->levels.count - 1];
    if (level->next == string_count(&level->names)) {
        leave(walk);
        return false;
    }
    Bytes name = string_at(&level->names, level->next++);
    size_t directory_size = level->path_size;
    bool is_directory = name.data[name.size - 1] == '/';
    walk->path.size = directory_size;
    if ((name.data[0] == '.' && !walk->rules->includes_hidden) ||
        !buffer_append(task, &walk->path, bytes_slice(name, 0, name.size - is_directory)) ||
        matches_any(&walk->rules->excludes, walk))
        return false;
    if (!is_directory)
        return describe_if_matched(task, walk, directory_size, entry);
    if (buffer_append_byte(task, &walk->path, '/'))
        enter(task, walk);
    return false;
}

static bool walk_next(Task *task, Source *source, Entry *entry) {
    Walk *walk = (Walk *)source;
    if (!walk->has_started) {
        walk->has_started = true;
        if (walk->only_file.size > 0)
            return buffer_append(task, &walk->path, walk->only_file) &&
                   describe_if_matched(task, walk, walk->root_size, entry);
        enter(task, walk);
    }
    for (size_t turn = 0; walk->levels.count > 0 && task_tick(task, turn); turn++)
        if (step(task, walk, entry))
            return true;
    return false;
}

// The key comes from a stored index, so it is not trusted to stay below the root.
static bool walk_find(Task *task, Source *source, Bytes key, Entry *entry) {
    Walk *walk = (Walk *)source;
    Bytes file = key_payload(key);
    if (key_type(key) != KEY_TEXT || !path_stays_below(file) ||
        (walk->only_file.size > 0 && !bytes_equal(file, walk->only_file)))
        return false;
    walk->path.size = walk->root_size;
    if (!buffer_append(task, &walk->path, file))
        return false;
    size_t directory_size = walk->path.size - path_base_name(file).size;
    set_directory(walk, open_directory(walk, directory_size, !walk->rules->follows_links));
    if (walk->directory < 0)
        return !has_vanished(errno) && errno != ELOOP && fail_to_read(task, walk, errno);
    return describe(task, walk, walk->directory, entry);
}

// Walks to the end, and goes back to the start.
static Amount walk_measure(Task *task, Source *source) {
    Walk *walk = (Walk *)source;
    Amount amount = {0};
    for (Entry entry; walk_next(task, source, &entry) && task_poll(task);) {
        amount.files++;
        amount.bytes += entry.size;
    }
    set_directory(walk, -1);
    walk->has_started = false;
    walk->path.size = walk->root_size;
    source->unmatched_files = 0;
    return amount;
}

static bool walk_fetch(Task *task, const Source *source, const TextRules *rules, const Entry *entry,
                       Intake *intake, Content *content) {
    return file_fetch(task, ((const Walk *)source)->root, rules, entry, intake, content);
}

static void walk_name(Task *task, const Source *source, Bytes key, Buffer *out) {
    (void)source;
    key_describe(task, out, key);
}

static void walk_close(Source *source) {
    Walk *walk = (Walk *)source;
    while (walk->levels.count > 0)
        leave(walk);
    set_directory(walk, -1);
    if (walk->root.descriptor >= 0)
        close(walk->root.descriptor);
    ARRAY_FREE(&walk->levels);
    ARRAY_FREE(&walk->own_files);
    buffer_free(&walk->path);
    buffer_free(&walk->key);
    free(walk);
}

static void open_root(Task *task, Walk *walk) {
    Bytes root = bytes_of(walk->rules->path);
    struct stat status;
    if (stat(walk->rules->path, &status) != 0) {
        task_fail_errno(task, "cannot read the directory", walk->rules->path, errno);
        return;
    }
    if (!S_ISDIR(status.st_mode))
        walk->only_file = path_base_name(root);
    root.size -= walk->only_file.size;
    buffer_append(task, &walk->path, root);
    if (!bytes_end_with(root, bytes_of("/")))
        buffer_append_byte(task, &walk->path, '/');
    walk->root_size = walk->path.size;
    if (!task_ok(task))
        return;
    walk->root.descriptor = open(buffer_string(&walk->path), O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (walk->root.descriptor < 0)
        fail_to_read(task, walk, errno);
}

Source *directory_open(Task *task, sqlite3 *db, const DirectoryRules *rules) {
    Walk *walk = allocate(task, 1, sizeof *walk);
    if (!walk)
        return NULL;
    walk->source = (Source){.next = walk_next,
                            .find = walk_find,
                            .measure = walk_measure,
                            .close = walk_close,
                            .fetch = walk_fetch,
                            .name = walk_name};
    walk->root = (Root){-1, rules->follows_links};
    walk->rules = rules;
    walk->directory = -1;
    clock_gettime(CLOCK_REALTIME, &walk->opened_at);
    open_root(task, walk);
    if (own_files_list(task, db, &walk->own_files))
        return &walk->source;
    walk_close(&walk->source);
    return NULL;
}

char *absolute_directory(Task *task, const char *path) {
    char *absolute = task_ok(task) ? realpath(path, NULL) : NULL;
    if (!absolute && errno == ENOENT && strpbrk(path, "*?"))
        task_fail(task, SQLITE_ERROR,
                  "there is no directory '%s'; patterns go in the option glob, as in glob='*.txt'",
                  path);
    if (!absolute)
        task_fail_errno(task, "cannot read the directory", path, errno);
    return absolute;
}
