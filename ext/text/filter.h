// What happens to a word after it is split off: stop words go first, then stemming, then accents.
#pragma once

#include "text/fold.h"
#include "text/rules.h"
#include "text/tokens.h"
#include "text/word_cache.h"

typedef struct {
    const WordRules *rules;
    struct sb_stemmer *stemmer;
    FoldScratch scratch;
    Buffer result, plain_stem;
    WordCache results;
    BatchWords forms;
    StringSet bare_stop_words; // those that have accents, without them; made for the first query
    bool has_bare_stop_words;
} WordFilter;

static inline bool filter_is_needed(const WordRules *rules) {
    return rules->folds_accents || rules->stemmer || rules->stop_words;
}

// NULL on failure.
WordFilter *filter_open(Task *task, const WordRules *rules);
void filter_close(WordFilter *filter);

// The rules must have stop words.
bool filter_starts_stop_word(Task *task, WordFilter *filter, Bytes written);

// Rewrites the batch's words and gives it their forms and aliases. Only in a query does a stop word
// have one.
bool filter_apply(Task *task, WordFilter *filter, TokenBatch *batch, TextPurpose purpose);
