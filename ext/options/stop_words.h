// The stop words, which are copied at creation so that the index stays a function of its source.
#pragma once

#include "store/store.h"
#include "text/rules.h"

// Stores the first column of a table as the stop words. Returns their hash, or 0 if there are none.
uint64_t stop_words_copy(Task *task, Store *store, const WordRules *rules, const char *schema,
                         const char *table);
bool stop_words_load(Task *task, Store *store, uint64_t expected_hash, StringSet *words);
