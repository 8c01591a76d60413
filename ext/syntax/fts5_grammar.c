// FTS5's grammar, over the lexemes of fts5_lexer.c.
//
//   any     = all ("OR" all)*                 all  = but ("AND" but)*
//   but     = operand ("NOT" operand)*        item = filter? ("^"? phrase | clump)
//   operand = filter? "(" any ")" | item+
//
// As in FTS5, a phrase without words matches nothing, but drops out from among others in a row.
#include "syntax/grammars.h"

typedef struct {
    const Lexeme *next;
    Reader *reader;
    TreeBuilder *tree;
    bool needs_any;
    unsigned depth;
} Parser;

// After a failure nothing more is taken, so every loop ends.
static bool take(Parser *parser, LexemeKind kind) {
    bool is_next = parser->next->kind == kind && task_ok(parser->tree->task);
    parser->next += is_next;
    return is_next;
}

static bool expect(Parser *parser, LexemeKind kind) {
    return take(parser, kind) || fts5_syntax_error(parser->tree->task, parser->next->text);
}

// A filter inside another leaves the columns that both have.
static void take_filter(Parser *parser, Scope *scope) {
    if (!take(parser, LEXEME_COLUMN))
        return;
    Task *task = parser->tree->task;
    StringSet *sets = &parser->tree->query->column_sets;
    Buffer both = {0};
    buffer_set(task, &both, string_at(&sets->strings, parser->next[-1].number));
    for (size_t i = 0; scope->columns != ANY_COLUMN && i < both.size; i++)
        both.data[i] &= string_at(&sets->strings, scope->columns).data[i];
    scope->columns = string_set_add(task, sets, buffer_bytes(&both));
    buffer_free(&both);
}

// Called after a phrase has been taken.
static uint32_t make_phrase(const Parser *parser, Surroundings surroundings, bool *has_words) {
    WordRange words = parser->next[-1].words;
    *has_words |= words.end > words.first;
    return readings_make(parser->reader, words, surroundings);
}

static uint32_t parse_item(Parser *parser, Surroundings surroundings, bool *has_words) {
    TreeBuilder *tree = parser->tree;
    take_filter(parser, &surroundings.scope);
    if (!take(parser, LEXEME_CLUMP)) {
        surroundings.scope.starts_value = take(parser, LEXEME_CARET);
        return expect(parser, LEXEME_TEXT) ? make_phrase(parser, surroundings, has_words) : NO_NODE;
    }
    uint32_t distance = parser->next[-1].number;
    size_t base = tree_begin_group(tree);
    while (take(parser, LEXEME_TEXT))
        tree_push(tree, make_phrase(parser, surroundings, has_words));
    expect(parser, LEXEME_CLOSE);
    return tree_clump(tree, base, distance);
}

static bool starts_item(const Lexeme *lexeme) {
    return lexeme->kind == LEXEME_TEXT || lexeme->kind == LEXEME_COLUMN ||
           lexeme->kind == LEXEME_CLUMP || lexeme->kind == LEXEME_CARET;
}

static uint32_t parse_any(Parser *parser, Surroundings surroundings);

static uint32_t parse_group(Parser *parser, Surroundings surroundings) {
    take_filter(parser, &surroundings.scope);
    if (++parser->depth > MAX_QUERY_DEPTH)
        refuse_query_depth(parser->tree->task);
    uint32_t node = expect(parser, LEXEME_OPEN) ? parse_any(parser, surroundings) : NO_NODE;
    parser->depth--;
    expect(parser, LEXEME_CLOSE);
    return node;
}

static uint32_t parse_operand(Parser *parser, Surroundings surroundings) {
    TreeBuilder *tree = parser->tree;
    if (parser->next[parser->next->kind == LEXEME_COLUMN].kind == LEXEME_OPEN)
        return parse_group(parser, surroundings);
    size_t base = tree_begin_group(tree);
    bool has_words = false;
    do
        tree_push(tree, parse_item(parser, surroundings, &has_words));
    while (starts_item(parser->next) && task_ok(tree->task));
    if (!has_words)
        tree_push(tree, tree_nothing(tree));
    return parser->needs_any ? tree_group(tree, NODE_OR, base) : tree_side_by_side(tree, base);
}

static uint32_t parse_but(Parser *parser, Surroundings surroundings) {
    TreeBuilder *tree = parser->tree;
    size_t base = tree_begin_group(tree);
    uint32_t wanted = parse_operand(parser, surroundings);
    // Stop words drop out, but what is excluded from them must not stand alone.
    tree_push(tree,
              wanted == NO_NODE && parser->next->kind == LEXEME_NOT ? tree_nothing(tree) : wanted);
    surroundings.is_excluded = true;
    while (take(parser, LEXEME_NOT))
        tree_push(tree, tree_not(tree, parse_operand(parser, surroundings)));
    return tree_group(tree, NODE_AND, base);
}

static uint32_t parse_all(Parser *parser, Surroundings surroundings) {
    size_t base = tree_begin_group(parser->tree);
    do
        tree_push(parser->tree, parse_but(parser, surroundings));
    while (take(parser, LEXEME_AND));
    return tree_side_by_side(parser->tree, base);
}

static uint32_t parse_any(Parser *parser, Surroundings surroundings) {
    size_t base = tree_begin_group(parser->tree);
    do
        tree_push(parser->tree, parse_all(parser, surroundings));
    while (take(parser, LEXEME_OR));
    return tree_group(parser->tree, NODE_OR, base);
}

uint32_t fts5_grammar_build(Reader *reader, const Lexeme *lexemes, bool needs_any) {
    Parser parser = {lexemes, reader, &reader->tree, .needs_any = needs_any};
    uint32_t root = parse_any(&parser, (Surroundings){.scope.columns = ANY_COLUMN});
    expect(&parser, LEXEME_END);
    return root;
}
