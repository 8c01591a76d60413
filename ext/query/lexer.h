// Cuts a query into operators and the text of its terms. Stray quotes and brackets go no further.
#pragma once

#include "base/strings.h"

typedef enum {
    LEXEME_TEXT,
    LEXEME_COLUMN,
    LEXEME_OPEN,
    LEXEME_CLOSE,
    LEXEME_NOT,
    LEXEME_NEAR,
    LEXEME_OR,
    LEXEME_END,
    LEXEME_STRAY, // never left in the result
} LexemeKind;

typedef struct {
    LexemeKind kind;
    uint32_t number; // a column, or NEAR's distance
    Bytes text;
    uint32_t first_word, word_count; // set by term_split: the text's words in the TermMaker
    bool is_quoted, is_prefix;
    bool is_minus; // a NOT that belongs to the next term
} Lexeme;

typedef ARRAY(Lexeme) Lexemes;

// The last lexeme is LEXEME_END.
bool query_lex(Task *task, Bytes text, const StringList *columns, Lexemes *lexemes);
