// Makes a query's terms from their text.
#pragma once

#include "query/lexer.h"
#include "query/query.h"

typedef enum {
    ROLE_WORD,
    ROLE_STOP_WORD,
    ROLE_BARE_STOP_WORD, // a stop word without its accents, which may also be a word of its own
    ROLE_PUNCTUATION,
} TokenRole;

typedef struct {
    Query *query;
    const QueryRules *rules;
    StringSet known; // numbered as the terms are
    // The tokens of every lexeme that has been split:
    StringList words, forms, aliases;
    ARRAY(TokenRole) roles;
    Buffer signature, alias;
} TermMaker;

// Finds the words of a lexeme's text. Returns whether there are any, counting stop words.
bool term_split(Task *task, TermMaker *maker, Lexeme *lexeme);
// The number of the term for a lexeme that has been split; NOT_IN_SET if it has only stop words, or
// on failure.
uint32_t term_make(Task *task, TermMaker *maker, const Lexeme *lexeme, uint32_t column);
void term_maker_free(TermMaker *maker);
