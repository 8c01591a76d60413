// Makes a query's terms from their text.
#pragma once

#include "query/lexer.h"
#include "query/query.h"

typedef struct {
    Query *query;
    const QueryRules *rules;
    StringSet known;         // numbered as the terms are
    StringList words, forms; // of the text in hand
    Buffer signature;
} TermMaker;

// The term's number; NOT_IN_SET if the text has no words but stop words, or on failure.
uint32_t term_make(Task *task, TermMaker *maker, const Lexeme *lexeme, uint32_t column);
// Stop words count.
bool term_has_words(Task *task, TermMaker *maker, const Lexeme *lexeme);
void term_maker_free(TermMaker *maker);
