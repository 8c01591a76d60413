// Makes a query's terms from their text.
#pragma once

#include "query/lexer.h"
#include "query/query.h"

typedef struct {
    Query *query;
    const QueryRules *rules;
    StringSet known;         // numbered as the terms are
    StringList words, forms; // of every lexeme that has been split
    Buffer signature;
} TermMaker;

// Finds the words of a lexeme's text. Returns whether there are any, counting stop words.
bool term_split(Task *task, TermMaker *maker, Lexeme *lexeme);
// The number of the term for a lexeme that has been split; NOT_IN_SET if it has only stop words, or
// on failure.
uint32_t term_make(Task *task, TermMaker *maker, const Lexeme *lexeme, uint32_t column);
void term_maker_free(TermMaker *maker);
