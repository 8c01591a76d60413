#include "query/lexer.h"

#include "base/sqlite.h"
#include "query/query.h"
#include "text/characters.h"
#include "text/utf8.h"

enum { DEFAULT_DISTANCE = 10, END_OF_TEXT = -1 };

typedef struct {
    Bytes text;
    size_t at;
    const StringList *columns;
    Lexemes *lexemes;
} Lexer;

static int32_t character_at(Bytes text, size_t at) {
    return at < text.size ? utf8_next(text, &at) : END_OF_TEXT;
}

static bool is_quote(int32_t character) {
    return character == '"' || character == U'“' || character == U'”' || character == U'„' ||
           character == U'«' || character == U'»';
}

static bool cannot_start_term(int32_t character) {
    return character == END_OF_TEXT || character == ')' || character_is_space(character);
}

static bool ends_text(int32_t character) {
    return cannot_start_term(character) || character == '(' || is_quote(character);
}

static size_t find(Bytes text, size_t at, bool (*is_wanted)(int32_t)) {
    while (at < text.size && !is_wanted(character_at(text, at)))
        utf8_next(text, &at);
    return at;
}

// Called after an opening quote. If nothing closes it, the quote is ignored.
static void lex_quoted(Task *task, Lexer *lexer) {
    size_t start = lexer->at, end = find(lexer->text, start, is_quote);
    if (end == lexer->text.size)
        return;
    lexer->at = end;
    utf8_next(lexer->text, &lexer->at);
    bool is_prefix = character_at(lexer->text, lexer->at) == '*';
    while (character_at(lexer->text, lexer->at) == '*')
        lexer->at++;
    ARRAY_PUSH(task, lexer->lexemes,
               (Lexeme){LEXEME_TEXT, .text = bytes_slice(lexer->text, start, end),
                        .is_quoted = true, .is_prefix = is_prefix});
}

static bool lex_column(Task *task, Lexer *lexer) {
    Bytes rest = bytes_from(lexer->text, lexer->at);
    for (uint32_t column = 0; column < string_count(lexer->columns); column++) {
        Bytes name = string_at(lexer->columns, column);
        size_t size = name.size - 1;
        if (size < rest.size && rest.data[size] == ':' &&
            sqlite3_strnicmp((const char *)rest.data, (const char *)name.data, (int)size) == 0 &&
            !cannot_start_term(character_at(rest, size + 1))) {
            lexer->at += size + 1;
            return ARRAY_PUSH(task, lexer->lexemes,
                              (Lexeme){.kind = LEXEME_COLUMN, .number = column});
        }
    }
    return false;
}

static bool read_near(Bytes word, uint32_t *distance) {
    Bytes near = bytes_of("NEAR/");
    *distance = DEFAULT_DISTANCE;
    if (word.size <= near.size || !bytes_start_with(word, near))
        return bytes_equal(word, bytes_of("NEAR"));
    uint64_t number = 0;
    for (size_t i = near.size; i < word.size; i++) {
        if (word.data[i] < '0' || word.data[i] > '9')
            return false;
        number = MIN(number * 10 + word.data[i] - '0', INT32_MAX);
    }
    *distance = (uint32_t)number;
    return true;
}

static Lexeme classify(Bytes word, bool may_be_operator) {
    // AND is dropped, since terms side by side mean the same.
    static const struct {
        const char *name;
        LexemeKind kind;
    } operators[] = {{"AND", LEXEME_STRAY}, {"OR", LEXEME_OR}, {"NOT", LEXEME_NOT}};
    Lexeme lexeme = {.kind = LEXEME_TEXT, .text = word};
    for (size_t i = 0; may_be_operator && i < LENGTH_OF(operators); i++)
        if (bytes_equal(word, bytes_of(operators[i].name)))
            lexeme.kind = operators[i].kind;
    if (may_be_operator && read_near(word, &lexeme.number))
        lexeme.kind = LEXEME_NEAR;
    for (; bytes_end_with(lexeme.text, bytes_of("*")); lexeme.text.size--)
        lexeme.is_prefix = true;
    if (lexeme.text.size == 0 && may_be_operator) // a star by itself
        lexeme.kind = LEXEME_STRAY;
    return lexeme;
}

static void lex_term(Task *task, Lexer *lexer, bool may_exclude) {
    size_t start = lexer->at;
    int32_t second = character_at(lexer->text, start + 1);
    if (may_exclude && lexer->text.data[start] == '-' && second != '-') {
        lexer->at++;
        if (!cannot_start_term(second))
            ARRAY_PUSH(task, lexer->lexemes, (Lexeme){.kind = LEXEME_NOT, .is_minus = true});
    }
    lex_column(task, lexer);
    bool may_be_operator = lexer->at == start;
    size_t end = find(lexer->text, lexer->at, ends_text);
    if (end > lexer->at)
        ARRAY_PUSH(task, lexer->lexemes,
                   classify(bytes_slice(lexer->text, lexer->at, end), may_be_operator));
    lexer->at = end;
}

// Drops the lexemes that are LEXEME_STRAY, and brackets without a partner.
static void drop_strays(Task *task, Lexemes *lexemes) {
    size_t open = 0, kept = 0;
    for (size_t i = 0; i < lexemes->count; i++) {
        LexemeKind *kind = &lexemes->items[i].kind;
        if (*kind == LEXEME_CLOSE && open == 0)
            *kind = LEXEME_STRAY;
        open += (*kind == LEXEME_OPEN) - (*kind == LEXEME_CLOSE);
    }
    for (size_t i = lexemes->count, depth = 0; i-- > 0;) {
        LexemeKind *kind = &lexemes->items[i].kind;
        if (*kind == LEXEME_OPEN && depth == 0)
            *kind = LEXEME_STRAY;
        depth += (*kind == LEXEME_CLOSE) - (*kind == LEXEME_OPEN);
        if (depth > MAX_QUERY_DEPTH)
            task_fail(task, SQLITE_TOOBIG, "the query has more than 100 levels of parentheses");
    }
    for (size_t i = 0; i < lexemes->count; i++)
        if (lexemes->items[i].kind != LEXEME_STRAY)
            lexemes->items[kept++] = lexemes->items[i];
    lexemes->count = kept;
}

bool query_lex(Task *task, Bytes text, const StringList *columns, Lexemes *lexemes) {
    Lexer lexer = {text, utf8_skip_bom(text), columns, lexemes};
    for (bool may_exclude = true; lexer.at < text.size && task_ok(task);) {
        int32_t character = character_at(text, lexer.at);
        size_t count = lexemes->count;
        if (!ends_text(character)) {
            lex_term(task, &lexer, may_exclude);
            may_exclude = false;
            continue;
        }
        utf8_next(text, &lexer.at);
        if (is_quote(character))
            lex_quoted(task, &lexer);
        else if (!character_is_space(character))
            ARRAY_PUSH(task, lexemes,
                       (Lexeme){.kind = character == '(' ? LEXEME_OPEN : LEXEME_CLOSE});
        if (!is_quote(character) || lexemes->count > count) // a stray quote changes nothing
            may_exclude = character == '(' || character_is_space(character);
    }
    drop_strays(task, lexemes);
    return ARRAY_PUSH(task, lexemes, (Lexeme){.kind = LEXEME_END}) && task_ok(task);
}
