// The stop words, which are copied at creation so that the index stays a function of its source.
#include "base/hash.h"
#include "base/sql.h"
#include "options/setup.h"

static bool take_words(Task *task, void *context, const TokenBatch *batch) {
    for (size_t token = 0; token < batch->count; token++)
        string_list_add(task, context, batch_word(batch, &batch->words, token));
    return task_ok(task);
}

// Never 0, which stands for no stop words.
static uint64_t hash_of(Bytes stored) {
    return hash_bytes(stored, 0) | 1;
}

static void read_entries(Task *task, sqlite3_stmt *rows, Analyzer *analyzer, StringList *words) {
    while (sql_step(task, rows)) {
        size_t before = string_count(words);
        analyzer_run(task, analyzer, column_text(task, rows, 0), TEXT_OF_DOCUMENT,
                     (TokenSink){take_words, words});
        if (string_count(words) != before + 1)
            string_list_truncate(words, before);
    }
    string_list_sort_distinct(task, words, compare_strings);
}

bool stop_words_copy(Task *task, Store *store, Setup *setup, const char *schema,
                     const char *table) {
    if (!setup_need_analyzer(task, setup, store))
        return false;
    // Stop words are removed before stems and accents are, so they keep both.
    WordRules rules = {.tokenizer = setup->words.tokenizer,
                       .tokenchars = setup->words.tokenchars,
                       .fts5 = setup->words.fts5};
    Analyzer *analyzer = analyzer_open(task, &rules);
    sqlite3_stmt *rows = sql_prepare(task, store->db, "SELECT * FROM \"%w\".\"%w\"", schema, table);
    StringList words = {0};
    Buffer stored = {0};
    read_entries(task, rows, analyzer, &words);
    for (size_t i = 0; i < string_count(&words); i++)
        buffer_append_sized(task, &stored, string_at(&words, i));
    if (stored.size > 0 &&
        store_write_record(task, store, RECORD_STOP_WORDS, buffer_bytes(&stored)))
        setup->options.stop_words_hash = hash_of(buffer_bytes(&stored));
    buffer_free(&stored);
    string_list_free(&words);
    sqlite3_finalize(rows);
    analyzer_close(analyzer);
    return task_ok(task);
}

bool stop_words_load(Task *task, Store *store, uint64_t expected_hash, StringSet *words) {
    Chunk *record = store_read_record(task, store, RECORD_STOP_WORDS);
    if (!record)
        return false;
    Bytes stored = {record->bytes, record->size};
    ByteReader in = reader_of(stored);
    if (hash_of(stored) != expected_hash)
        store_fail_record(task, RECORD_STOP_WORDS);
    while (reader_has_more(&in) && task_ok(task))
        string_set_add(task, words, read_sized(&in));
    chunk_release(record);
    return task_ok(task);
}
