#include "source/patterns.h"

#include "base/names.h"
#include "base/sqlite.h"
#include "source/path.h"

static void add_pattern(Task *task, Patterns *patterns, const char *option, Bytes pattern) {
    if (pattern.data[0] == '/' || bytes_start_with(pattern, bytes_of("./")) ||
        bytes_end_with(pattern, bytes_of("/")))
        task_fail(task, SQLITE_ERROR,
                  "the %s pattern '%.*s' can match nothing: paths below dir are written as "
                  "sub/name, with no / or ./ before them and no / after",
                  option, BYTES_FORMAT(pattern));
    if (buffer_append(task, &patterns->globs.bytes, pattern))
        name_list_add(task, &patterns->globs, "");
}

bool patterns_parse(Task *task, Patterns *patterns, const char *option, const char *list) {
    Bytes text = bytes_of(list);
    for (size_t start = 0, at = 0; at <= text.size; at++) {
        // A comma inside [] is part of its pattern.
        if (list[at] == '[' && strchr(list + at, ']'))
            at = (size_t)(strchr(list + at, ']') - list);
        if (at < text.size && list[at] != ',')
            continue;
        Bytes pattern = trim_spaces(bytes_slice(text, start, at));
        if (pattern.size > 0)
            add_pattern(task, patterns, option, pattern);
        start = at + 1;
    }
    return task_ok(task);
}

void patterns_free(Patterns *patterns) {
    string_list_free(&patterns->globs);
}

bool patterns_match(const Patterns *patterns, const char *file) {
    const char *base_name = (const char *)path_base_name(bytes_of(file)).data;
    for (size_t i = 0; i < string_count(&patterns->globs); i++) {
        const char *glob = name_at(&patterns->globs, i);
        if (sqlite3_strglob(glob, strchr(glob, '/') ? file : base_name) == 0)
            return true;
    }
    return false;
}
