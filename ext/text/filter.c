#include "text/filter.h"

#include "text/utf8.h"

#include <libstemmer.h>

WordFilter *filter_open(Task *task, const WordRules *rules) {
    WordFilter *filter = allocate(task, 1, sizeof *filter);
    if (!filter)
        return NULL;
    filter->rules = rules;
    if (rules->stemmer) {
        // The name has been checked, so only memory can be lacking.
        filter->stemmer = sb_stemmer_new(rules->stemmer, "UTF_8");
        if (!filter->stemmer) {
            task_out_of_memory(task);
            free(filter);
            return NULL;
        }
    }
    return filter;
}

void filter_close(WordFilter *filter) {
    if (!filter)
        return;
    sb_stemmer_delete(filter->stemmer);
    ARRAY_FREE(&filter->scratch);
    buffer_free(&filter->result);
    word_cache_free(&filter->results);
    free(filter);
}

static Bytes stem(Task *task, const WordFilter *filter, Bytes word) {
    const sb_symbol *stemmed = sb_stemmer_stem(filter->stemmer, word.data, (int)word.size);
    if (!stemmed) {
        task_out_of_memory(task);
        return word;
    }
    size_t size = (size_t)sb_stemmer_length(filter->stemmer);
    return size ? (Bytes){stemmed, size} : word;
}

// Appends the word, without accents if the rules say so and something is left.
static void append_finished(Task *task, WordFilter *filter, Bytes word) {
    Buffer *out = &filter->result;
    size_t start = out->size;
    if (filter->rules->folds_accents)
        fold_accents(task, &filter->scratch, word, out);
    if (out->size == start)
        buffer_append(task, out, word);
    out->size = start + utf8_cut(bytes_from(buffer_bytes(out), start), MAX_WORD_BYTES);
}

// The result is the size of the indexed word in two bytes, that word, and then its form.
static void filter_word(Task *task, WordFilter *filter, Bytes word) {
    const StringSet *stop_words = filter->rules->stop_words;
    Buffer *out = &filter->result;
    if (!buffer_append(task, out, bytes_of("..")))
        return;
    if (!stop_words || string_set_find(stop_words, word) == NOT_IN_SET)
        append_finished(task, filter, filter->stemmer ? stem(task, filter, word) : word);
    uint16_t indexed_size = (uint16_t)(out->size - sizeof indexed_size);
    memcpy(out->data, &indexed_size, sizeof indexed_size);
    if (filter->stemmer)
        buffer_append_byte(task, out, HIDDEN_WORD_LEAD);
    append_finished(task, filter, word);
}

bool filter_apply(Task *task, WordFilter *filter, TokenBatch *batch, TextPurpose purpose) {
    for (size_t token = 0; token < batch->count; token++) {
        Bytes word = batch_word(batch, &batch->words, token);
        filter->result.size = 0;
        if (!word_cache_get(task, &filter->results, word, &filter->result)) {
            filter_word(task, filter, word);
            word_cache_put(task, &filter->results, word, buffer_bytes(&filter->result));
        }
        if (!task_ok(task))
            return false;
        uint16_t indexed_size;
        memcpy(&indexed_size, filter->result.data, sizeof indexed_size);
        Bytes both = bytes_from(buffer_bytes(&filter->result), sizeof indexed_size);
        bool has_form = indexed_size > 0 || purpose != TEXT_OF_DOCUMENT;
        batch->words.start[token] = (uint32_t)batch->bytes.size;
        batch->words.size[token] = indexed_size;
        filter->forms.start[token] = (uint32_t)batch->bytes.size + indexed_size;
        filter->forms.size[token] = has_form ? (uint32_t)both.size - indexed_size : 0;
        buffer_append(task, &batch->bytes, both);
    }
    batch->forms = &filter->forms;
    return task_ok(task);
}
