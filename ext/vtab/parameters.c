#include "vtab/parameters.h"

#include "base/hash.h"
#include "base/sql.h"

bool parameter_keep(Task *task, const Cursor *cursor, Arguments arguments, const char *usage,
                    sqlite3_value **kept) {
    sqlite3_value *value = argument_for(arguments, FIRST_PARAMETER);
    if (!value)
        return task_fail(task, SQLITE_ERROR, "this table needs an argument, as in %s_%s(%s)",
                         cursor->index->name, table_of(cursor)->kind->suffix, usage);
    sqlite3_value_free(*kept);
    *kept = sqlite3_value_dup(value);
    return *kept ? task_ok(task) : task_out_of_memory(task);
}

bool parameter_is_unchanged(Task *task, Arguments arguments, sqlite3_value *kept) {
    sqlite3_value *value = argument_for(arguments, FIRST_PARAMETER);
    return value && kept && sqlite3_value_type(value) == SQLITE_TEXT &&
           sqlite3_value_type(kept) == SQLITE_TEXT &&
           bytes_equal(value_text(task, value), value_text(task, kept));
}

uint64_t parameter_hash(Task *task, sqlite3_value *value) {
    int type = sqlite3_value_type(value);
    Bytes bytes = type == SQLITE_BLOB ? value_blob(task, value) : value_text(task, value);
    // The type is not the seed: XXH3 gives short texts the same hash under neighbouring seeds.
    return hash_bytes(bytes, 0) ^ hash_number((uint64_t)type, 0);
}

size_t parameter_count(Task *task, sqlite3_value *value, const char *name, int least,
                       int fallback) {
    if (!value || sqlite3_value_type(value) == SQLITE_NULL)
        return (size_t)fallback;
    int type = sqlite3_value_numeric_type(value);
    int64_t count = sqlite3_value_int64(value);
    // Languages with one kind of number bind 20 as 20.0.
    if ((type != SQLITE_INTEGER && type != SQLITE_FLOAT) || count < least ||
        (double)count != sqlite3_value_double(value))
        task_fail(task, SQLITE_ERROR, "%s must be a whole number of at least %d", name, least);
    return (size_t)MIN(MAX(count, least), INT32_MAX);
}

Bytes parameter_text(Task *task, Setup *setup, sqlite3_value *value, Buffer *decoded) {
    if (sqlite3_value_type(value) != SQLITE_BLOB || !setup_need_encoding(task, setup))
        return value_text(task, value);
    encoding_decode(task, &setup->text.encoding, value_blob(task, value), true, decoded);
    if (decoded->size > MAX_DOCUMENT_BYTES)
        task_fail(task, SQLITE_TOOBIG, "the text is longer than 2 GiB");
    return task_ok(task) && decoded->size ? buffer_bytes(decoded) : bytes_of("");
}

bool parameter_query(Task *task, const Cursor *cursor, sqlite3_value *text, Query *query) {
    query_free(query);
    return setup_parse_query(task, cursor->setup, &cursor->index->store, value_text(task, text),
                             query) &&
           (!query->needs_positions ||
            setup_need_positions(task, cursor->setup, query->needs_positions));
}
