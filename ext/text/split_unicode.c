// The `unicode` tokenizer, a character at a time.
#include "text/characters.h"
#include "text/splitter.h"
#include "text/utf8.h"

static CharacterClass class_of(const Splitter *splitter, int32_t character) {
    if (character < 0x80)
        return splitter->is_word_byte[character] ? CHARACTER_LETTER : CHARACTER_SEPARATOR;
    const Numbers *extra = &splitter->wide_tokenchars;
    size_t place = first_at_least(extra->items, 0, extra->count, (uint32_t)character);
    bool is_tokenchar = place < extra->count && extra->items[place] == (uint32_t)character;
    return is_tokenchar ? CHARACTER_LETTER : character_class(character);
}

static size_t find_word_end(Task *task, const Splitter *splitter, Bytes text, size_t at,
                            CharacterClass opening) {
    for (size_t turn = 0; at < text.size && task_tick(task, turn); turn++) {
        size_t next = at;
        CharacterClass class = class_of(splitter, utf8_next(text, &next));
        if (class != CHARACTER_FOLLOWING && (class != opening || class == CHARACTER_SOLITARY))
            break;
        at = next;
    }
    return at;
}

static void append_folded(Task *task, Splitter *splitter, Bytes written, Buffer *out) {
    size_t start = out->size;
    if (!word_cache_get(task, &splitter->folded_words, written, out) &&
        fold_case(task, &splitter->scratch, written, splitter->straightens_apostrophes, out) &&
        out->size > start)
        word_cache_put(task, &splitter->folded_words, written,
                       bytes_from(buffer_bytes(out), start));
}

size_t split_unicode(Task *task, Splitter *splitter, Bytes text, size_t at, TokenBatch *batch) {
    size_t start = at, word_start = batch->bytes.size;
    CharacterClass opening = class_of(splitter, utf8_next(text, &at));
    if (opening == CHARACTER_SEPARATOR || opening == CHARACTER_FOLLOWING)
        return at;
    size_t end = find_word_end(task, splitter, text, at, opening);
    append_folded(task, splitter, bytes_slice(text, start, end), &batch->bytes);
    batch_add(batch, word_start, start, end - start);
    return end;
}
