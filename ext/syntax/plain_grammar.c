// SYNTAX_PLAIN: only words, and a final star. Words with nothing between them are one term.
#include "syntax/grammars.h"
#include "text/characters.h"
#include "text/utf8.h"

static void add_terms(Task *task, const TypedWords *words, WordRange range, Lexemes *lexemes) {
    const TypedWord *list = words->list.items;
    for (uint32_t word = range.first; word < range.end && task_ok(task); word++) {
        if (list[word].role == ROLE_PUNCTUATION)
            continue;
        if (word > range.first && list[word - 1].role != ROLE_PUNCTUATION &&
            list[word].offset <= list[word - 1].end)
            lexemes->items[lexemes->count - 1].words.end++;
        else
            ARRAY_PUSH(task, lexemes, (Lexeme){LEXEME_TEXT, .words = {word, word + 1}});
    }
}

// The first character from `at` on that is white space, or that is not.
static size_t find_space(Bytes text, size_t at, bool is_space) {
    for (size_t next = at; at < text.size; at = next)
        if (character_is_space(utf8_next(text, &next)) == is_space)
            break;
    return at;
}

bool plain_grammar_split(Task *task, TypedWords *words, Bytes text, Lexemes *lexemes) {
    for (size_t at = find_space(text, 0, false); at < text.size && task_ok(task);) {
        Bytes piece = bytes_slice(text, at, find_space(text, at, true));
        at = find_space(text, at + piece.size, false);
        bool has_star = false;
        for (; at == text.size && bytes_end_with(piece, bytes_of("*")); piece.size--)
            has_star = true;
        add_terms(task, words, typed_words_add(task, words, piece, false, has_star), lexemes);
    }
    return ARRAY_PUSH(task, lexemes, (Lexeme){.kind = LEXEME_END}) && task_ok(task);
}
