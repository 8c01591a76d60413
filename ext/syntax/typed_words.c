#include "syntax/typed_words.h"

#include "text/characters.h"
#include "text/utf8.h"

static WordRole role_of(const TokenBatch *batch, size_t token) {
    if (batch_is_punctuation(batch, token))
        return ROLE_PUNCTUATION;
    if (batch->words.size[token] == 0)
        return ROLE_STOP_WORD;
    return batch->may_be_stop_word[token] ? ROLE_BARE_STOP_WORD : ROLE_WORD;
}

static bool take_words(Task *task, void *context, const TokenBatch *batch) {
    TypedWords *words = context;
    for (size_t token = 0; token < batch->count; token++) {
        TypedWord word = {role_of(batch, token), (uint32_t)string_count(&words->spellings),
                          batch->offset[token], .end = batch->offset[token] + batch->length[token],
                          .is_tied_to_previous = true};
        if (string_list_add(task, &words->spellings, batch_word(batch, &batch->words, token)) &&
            string_list_add(task, &words->spellings, batch_word(batch, batch->forms, token)) &&
            string_list_add(task, &words->spellings, batch_word(batch, &batch->aliases, token)))
            ARRAY_PUSH(task, &words->list, word);
    }
    return task_ok(task);
}

WordRange typed_words_add(Task *task, TypedWords *words, Bytes text, bool is_quoted,
                          bool has_star) {
    uint32_t first = typed_count(words);
    analyzer_run(task, words->rules->analyzer, text,
                 has_star ? TEXT_OF_PREFIX_QUERY : TEXT_OF_QUERY, (TokenSink){take_words, words});
    for (size_t i = first; i < words->list.count; i++) {
        words->list.items[i].is_quoted = is_quoted;
        words->list.items[i].has_star = has_star && i + 1 == words->list.count;
    }
    return (WordRange){first, typed_count(words)};
}

uint32_t typed_words_add_form(Task *task, TypedWords *words, WordRole role, Bytes written) {
    StringList *spellings = &words->spellings;
    TypedWord word = {role, .spellings = (uint32_t)string_count(spellings)};
    string_list_add(task, spellings, (Bytes){0});
    if (words->rules->has_forms && written.size > 0)
        buffer_append_byte(task, &spellings->bytes, HIDDEN_WORD_LEAD);
    string_list_add(task, spellings, written);
    string_list_add(task, spellings, (Bytes){0});
    return task_ok(task) && ARRAY_PUSH(task, &words->list, word) ? typed_count(words) - 1 : 0;
}

bool typed_word_ends_in_hangul(const TypedWords *words, uint32_t number) {
    Bytes written = typed_as_written(words, number);
    if (written.size == 0)
        return false;
    size_t last = utf8_cut(written, written.size - 1);
    return character_class(utf8_next(written, &last)) == CHARACTER_HANGUL;
}

void typed_words_free(TypedWords *words) {
    ARRAY_FREE(&words->list);
    string_list_free(&words->spellings);
}
