// Recursive descent in which anything may come up empty: a term of stop words, an operator with
// nothing to work on. What is empty drops out, and so no text is an error.
//
//   any   = all ("OR" all)*          all     = ("NOT"* chain)*
//   chain = operand ("NEAR" operand)*    operand = column? (text | "(" any ")")
#include "query/terms.h"
#include "query/tree.h"

typedef struct {
    const Lexeme *next;
    uint32_t last_word_count; // of the latest term, with its stop words
    TermMaker terms;
    TreeBuilder tree;
} Parser;

static bool starts_operand(const Lexeme *lexeme) {
    return lexeme->kind == LEXEME_TEXT || lexeme->kind == LEXEME_COLUMN ||
           lexeme->kind == LEXEME_OPEN;
}

static uint32_t parse_any(Parser *parser, uint32_t column);

static uint32_t parse_operand(Parser *parser, uint32_t column) {
    if (parser->next->kind == LEXEME_COLUMN)
        column = parser->next++->number;
    if (parser->next->kind == LEXEME_OPEN) {
        parser->next++;
        uint32_t node = parse_any(parser, column);
        parser->next++;
        return node;
    }
    if (parser->next->kind != LEXEME_TEXT)
        return NO_NODE;
    parser->last_word_count = parser->next->word_count;
    return tree_term(&parser->tree,
                     term_make(parser->tree.task, &parser->terms, parser->next++, column));
}

static uint32_t unless_stop_words(const TreeBuilder *tree, uint32_t node) {
    return tree_may_be_stop_words(tree, node) ? NO_NODE : node;
}

// Each neighbouring pair of terms is a NEAR of its own. Beside anything else, NEAR means AND. A
// stop word between two terms is one more word that may lie between them.
static uint32_t parse_chain(Parser *parser, uint32_t column) {
    TreeBuilder *tree = &parser->tree;
    size_t base = tree_begin_group(tree);
    uint32_t left = parse_operand(parser, column);
    if (parser->next->kind == LEXEME_NEAR)
        left = unless_stop_words(tree, left);
    bool left_is_paired = false;
    for (uint64_t carried_distance = 0; parser->next->kind == LEXEME_NEAR;) {
        uint32_t distance = (uint32_t)MIN(carried_distance + parser->next->number, INT32_MAX);
        if (!starts_operand(++parser->next))
            continue;
        uint32_t right = unless_stop_words(tree, parse_operand(parser, column));
        carried_distance = right == NO_NODE ? (uint64_t)distance + parser->last_word_count : 0;
        if (right == NO_NODE)
            continue;
        bool is_pair = tree_is_term(tree, left) && tree_is_term(tree, right);
        if (is_pair)
            tree_push(tree, tree_near(tree, left, right, distance));
        else if (!left_is_paired)
            tree_push(tree, left);
        left = right;
        left_is_paired = is_pair;
    }
    if (!left_is_paired)
        tree_push(tree, left);
    return tree_group(tree, NODE_AND, base);
}

static uint32_t parse_all(Parser *parser, uint32_t column) {
    TreeBuilder *tree = &parser->tree;
    size_t base = tree_begin_group(tree), negations = 0;
    for (LexemeKind kind;
         (kind = parser->next->kind) != LEXEME_OR && kind != LEXEME_CLOSE && kind != LEXEME_END;) {
        if (!starts_operand(parser->next)) {
            negations += kind == LEXEME_NOT;
            parser->next++;
            continue;
        }
        // NOT NOT a is kept as it is: it has the rows of a, but adds no score and makes no hit.
        uint32_t node = parse_chain(parser, column);
        if (negations > 0)
            node = tree_not(tree, negations % 2 ? node : tree_not(tree, node));
        negations = 0;
        tree_push(tree, node);
    }
    tree_relax_stop_words(tree, base);
    return tree_group(tree, NODE_AND, base);
}

static uint32_t parse_any(Parser *parser, uint32_t column) {
    TreeBuilder *tree = &parser->tree;
    size_t base = tree_begin_group(tree);
    tree_push(tree, parse_all(parser, column));
    while (parser->next->kind == LEXEME_OR) {
        parser->next++;
        tree_push(tree, parse_all(parser, column));
    }
    return tree_group(tree, NODE_OR, base);
}

// Splits each text into words. A text without any, or an empty pair of brackets, is dropped with
// its own minus and column. Other operators stay for the next term: `NOT , cat` is `NOT cat`.
static void split_terms(Task *task, TermMaker *terms, Lexemes *lexemes) {
    Lexeme *items = lexemes->items;
    size_t kept = 0;
    for (size_t i = 0; i < lexemes->count; i++) {
        bool closes_nothing = items[i].kind == LEXEME_CLOSE && items[kept - 1].kind == LEXEME_OPEN;
        if (!closes_nothing &&
            (items[i].kind != LEXEME_TEXT || term_split(task, terms, &items[i]))) {
            items[kept++] = items[i];
            continue;
        }
        kept -= closes_nothing;
        kept -= kept > 0 && items[kept - 1].kind == LEXEME_COLUMN;
        kept -= kept > 0 && items[kept - 1].is_minus;
    }
    lexemes->count = kept;
}

bool query_parse(Task *task, Query *query, const QueryRules *rules, Bytes text) {
    *query = (Query){.root = NO_NODE};
    if (text.size > MAX_QUERY_BYTES)
        return task_fail(task, SQLITE_TOOBIG, "the query is longer than 64 KiB");
    Lexemes lexemes = {0};
    if (query_lex(task, text, rules->columns, &lexemes)) {
        Parser parser = {lexemes.items, .terms = {.query = query, .rules = rules},
                         .tree = {.task = task, .query = query}};
        split_terms(task, &parser.terms, &lexemes);
        query->root = parse_any(&parser, ANY_COLUMN);
        term_maker_free(&parser.terms);
        tree_builder_free(&parser.tree);
    }
    ARRAY_FREE(&lexemes);
    return task_ok(task);
}
