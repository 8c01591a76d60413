// An index's options made ready for use. Cursors share it, so a change makes a new one.
#pragma once

#include "options/options.h"
#include "query/matcher.h"

typedef struct {
    int references;
    uint64_t hash; // of the stored options
    Options options;
    DirectoryRules directory;
    TableRules table;
    TextRules text;
    WordRules words;
    BuildRules build;
    bool is_live;
    StringList fts5_arguments;
    ARRAY(double) weights;
    // Made on first use, since most reads need none of this.
    bool has_encoding;
    StringSet stop_words;
    Analyzer *analyzer;
} Setup;

// Takes over the options, and checks their values. `schema` is the index's. NULL on failure.
Setup *setup_create(Task *task, Options *options, const char *schema);
Setup *setup_load(Task *task, Store *store);
void setup_release(Setup *setup);

static inline Setup *setup_retain(Setup *setup) {
    setup->references++;
    return setup;
}

// Stores the options with the given changes, and loads them again. NULL on failure.
typedef struct {
    Option option;
    const char *value;
} OptionChange;

Setup *setup_save(Task *task, Store *store, const Options *options, const OptionChange *changes,
                  size_t change_count);

// Copies the first column of a table in as the stop words, and notes their hash in the options.
bool stop_words_copy(Task *task, Store *store, Setup *setup, const char *schema, const char *table);
bool stop_words_load(Task *task, Store *store, uint64_t expected_hash, StringSet *words);

// Readies `words` and `analyzer`; and `text`.
bool setup_need_analyzer(Task *task, Setup *setup, Store *store);
bool setup_need_encoding(Task *task, Setup *setup);

static inline bool setup_has_source(const Setup *setup) {
    return setup->directory.path || setup->table.name;
}

// Fails under detail=counts, saying that `what` needs positions.
bool setup_need_positions(Task *task, const Setup *setup, const char *what);

bool setup_parse_query(Task *task, Setup *setup, Store *store, Bytes text, Query *query);
Weights setup_weights(const Setup *setup);
