#include "options/assignments.h"

#include "base/names.h"
#include "base/sqlite.h"

static Bytes name_in(const char *assignment) {
    return trim_spaces((Bytes){(const uint8_t *)assignment, strcspn(assignment, "=")});
}

size_t assignment_name(const KnownNames *known, const char *assignment) {
    Bytes name = name_in(assignment);
    size_t number = 0;
    while (number < known->count &&
           (name.size != strlen(known->names[number].name) ||
            sqlite3_strnicmp((const char *)name.data, known->names[number].name, (int)name.size)))
        number++;
    return number;
}

static bool reject_unknown(Task *task, const KnownNames *known, const char *assignment) {
    Buffer names = {0};
    for (size_t i = 0; i < known->count; i++) {
        buffer_append_text(task, &names, i > 0 ? ", " : "");
        buffer_append_text(task, &names, known->names[i].name);
    }
    if (strchr(assignment, '='))
        task_fail(task, SQLITE_ERROR, "unknown %s '%.*s'; the %ss are %s", known->noun,
                  BYTES_FORMAT(name_in(assignment)), known->noun, buffer_string(&names));
    else
        task_fail(task, SQLITE_ERROR,
                  "the %s %s is not of the form name=value, and a value that holds a comma "
                  "needs quotes; the %ss are %s",
                  known->noun, assignment, known->noun, buffer_string(&names));
    buffer_free(&names);
    return false;
}

void lower_first_word(char *text) {
    for (; *text && *text != ' '; text++)
        *text = (char)ascii_lower((uint8_t)*text);
}

int choice_number(const char *keyword, const char *choices) {
    for (int number = 0;; number++, choices += strlen(", ")) {
        size_t size = strcspn(choices, ",");
        if (size == strlen(keyword) && memcmp(choices, keyword, size) == 0)
            return number;
        choices += size;
        if (!*choices)
            return -1;
    }
}

bool assignment_read(Task *task, const KnownNames *known, const char *assignment, char **given) {
    const char *equals = strchr(assignment, '=');
    size_t number = equals ? assignment_name(known, assignment) : known->count;
    if (number == known->count)
        return reject_unknown(task, known, assignment);
    const NameInfo *info = &known->names[number];
    if (given[number])
        return task_fail(task, SQLITE_ERROR, "the %s '%s' is repeated; give it once%s%s",
                         known->noun, info->name, info->choices ? ", as one of " : "",
                         info->choices ? info->choices : "");
    Bytes value = trim_spaces(bytes_of(equals + 1));
    StringList unquoted = {0};
    if (!(info->is_mark && bytes_start_with(value, bytes_of("["))) &&
        name_list_add_unquoted(task, &unquoted, value))
        value = bytes_of(name_at(&unquoted, 0));
    given[number] = copy_string(task, (const char *)value.data, value.size);
    if (given[number] && info->choices) {
        lower_first_word(given[number]);
        if (choice_number(given[number], info->choices) < 0)
            task_fail(task, SQLITE_ERROR, "unknown value '%.*s' for %s; the choices are %s",
                      BYTES_FORMAT(value), info->name, info->choices);
    }
    string_list_free(&unquoted);
    return task_ok(task);
}
