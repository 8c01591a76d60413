// Recursive descent in which anything may come up empty: a term of stop words, an operator with
// nothing to work on. What is empty drops out, and so no text is an error.
//
//   any   = all ("OR" all)*          all     = ("NOT"* chain)*
//   chain = operand ("NEAR" operand)*    operand = column? (text | "(" any ")")
#include "query/terms.h"

typedef struct {
    Task *task;
    Query *query;
    const Lexeme *next;
    TermMaker terms;
    StringSet known_nodes; // numbered as the nodes are
    Numbers stack;         // the children of the nodes under way
} Parser;

static void push(Parser *parser, uint32_t node) {
    if (node != NO_NODE)
        ARRAY_PUSH(parser->task, &parser->stack, node);
}

// Makes a node whose children are on the stack from `base` up, and takes them off.
static uint32_t make_node(Parser *parser, NodeKind kind, uint32_t number, size_t base) {
    Query *query = parser->query;
    Numbers *stack = &parser->stack;
    Node node = {kind, number, (uint32_t)query->children.count, (uint32_t)(stack->count - base)};
    uint32_t made = NO_NODE;
    if (ARRAY_PUSH(parser->task, stack, kind) && ARRAY_PUSH(parser->task, stack, number))
        made = string_set_add(parser->task, &parser->known_nodes,
                              (Bytes){(const uint8_t *)(stack->items + base),
                                      (stack->count - base) * sizeof *stack->items});
    if (made == query->nodes.count && ARRAY_PUSH(parser->task, &query->nodes, node))
        for (size_t i = 0; i < node.child_count; i++)
            ARRAY_PUSH(parser->task, &query->children, stack->items[base + i]);
    stack->count = base;
    return task_ok(parser->task) ? made : NO_NODE;
}

static uint32_t make_not(Parser *parser, uint32_t child) {
    size_t base = parser->stack.count;
    push(parser, child);
    return child == NO_NODE ? NO_NODE : make_node(parser, NODE_NOT, 0, base);
}

static uint32_t make_group(Parser *parser, NodeKind kind, size_t base);

// Each NOT is asked about every document, so a group keeps only one: -a -b becomes -(a OR b), and
// -a OR -b becomes -(a b).
static void join_exclusions(Parser *parser, NodeKind kind, size_t base) {
    const Query *query = parser->query;
    Numbers *stack = &parser->stack;
    size_t excluded = stack->count;
    for (size_t i = stack->count; i-- > base;) {
        const Node *node = &query->nodes.items[stack->items[i]];
        if (node->kind == NODE_NOT) {
            stack->items[i] = stack->items[--excluded];
            stack->items[excluded] = query->children.items[node->first_child];
        }
    }
    push(parser,
         make_not(parser, make_group(parser, kind == NODE_OR ? NODE_AND : NODE_OR, excluded)));
}

static uint32_t make_group(Parser *parser, NodeKind kind, size_t base) {
    if (parser->stack.count - base > 1)
        join_exclusions(parser, kind, base);
    if (parser->stack.count == base)
        return NO_NODE;
    Numbers children = {.items = parser->stack.items + base, .count = parser->stack.count - base};
    numbers_sort_distinct(&children);
    parser->stack.count = base + children.count;
    return children.count == 1 ? parser->stack.items[--parser->stack.count]
                               : make_node(parser, kind, 0, base);
}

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
    uint32_t term = term_make(parser->task, &parser->terms, parser->next++, column);
    return term == NOT_IN_SET ? NO_NODE : make_node(parser, NODE_TERM, term, parser->stack.count);
}

static bool is_term(const Parser *parser, uint32_t node) {
    return node != NO_NODE && parser->query->nodes.items[node].kind == NODE_TERM;
}

// Each neighbouring pair of terms is a NEAR of its own. Beside anything else, NEAR means AND. A
// stop word between two terms is one more word that may lie between them.
static uint32_t parse_chain(Parser *parser, uint32_t column) {
    size_t base = parser->stack.count;
    uint32_t left = parse_operand(parser, column);
    bool left_is_paired = false;
    for (uint64_t bridged = 0; parser->next->kind == LEXEME_NEAR;) {
        uint32_t distance = (uint32_t)MIN(bridged + parser->next->number, INT32_MAX);
        if (!starts_operand(++parser->next))
            continue;
        uint32_t right = parse_operand(parser, column);
        bridged = right == NO_NODE ? distance + string_count(&parser->terms.words) : 0;
        if (right == NO_NODE)
            continue;
        bool is_pair = is_term(parser, left) && is_term(parser, right);
        if (is_pair) {
            size_t pair = parser->stack.count;
            push(parser, left);
            push(parser, right);
            push(parser, make_node(parser, NODE_NEAR, distance, pair));
            parser->query->needs_positions = "NEAR";
        } else if (!left_is_paired) {
            push(parser, left);
        }
        left = right;
        left_is_paired = is_pair;
    }
    if (!left_is_paired)
        push(parser, left);
    return make_group(parser, NODE_AND, base);
}

static uint32_t parse_all(Parser *parser, uint32_t column) {
    size_t base = parser->stack.count, negations = 0;
    for (LexemeKind kind;
         (kind = parser->next->kind) != LEXEME_OR && kind != LEXEME_CLOSE && kind != LEXEME_END;) {
        if (!starts_operand(parser->next)) {
            negations += kind == LEXEME_NOT;
            parser->next++;
            continue;
        }
        // Two negations still differ from none: what is excluded adds no score and makes no hit.
        uint32_t node = parse_chain(parser, column);
        if (negations > 0)
            node = make_not(parser, negations % 2 ? node : make_not(parser, node));
        negations = 0;
        push(parser, node);
    }
    return make_group(parser, NODE_AND, base);
}

static uint32_t parse_any(Parser *parser, uint32_t column) {
    size_t base = parser->stack.count;
    push(parser, parse_all(parser, column));
    while (parser->next->kind == LEXEME_OR) {
        parser->next++;
        push(parser, parse_all(parser, column));
    }
    return make_group(parser, NODE_OR, base);
}

// Drops punctuation and empty brackets, so that they use up no operator but their own minus.
static void drop_wordless(Task *task, TermMaker *terms, Lexemes *lexemes) {
    Lexeme *items = lexemes->items;
    size_t kept = 0;
    for (size_t i = 0; i < lexemes->count; i++) {
        bool closes_nothing = items[i].kind == LEXEME_CLOSE && items[kept - 1].kind == LEXEME_OPEN;
        if (!closes_nothing &&
            (items[i].kind != LEXEME_TEXT || term_has_words(task, terms, &items[i]))) {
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
        Parser parser = {task, query, lexemes.items, .terms = {.query = query, .rules = rules}};
        drop_wordless(task, &parser.terms, &lexemes);
        query->root = parse_any(&parser, ANY_COLUMN);
        term_maker_free(&parser.terms);
        string_set_free(&parser.known_nodes);
        ARRAY_FREE(&parser.stack);
    }
    ARRAY_FREE(&lexemes);
    return task_ok(task);
}

void query_free(Query *query) {
    string_set_free(&query->words);
    string_set_free(&query->prefixes);
    ARRAY_FREE(&query->slots);
    ARRAY_FREE(&query->terms);
    ARRAY_FREE(&query->nodes);
    ARRAY_FREE(&query->children);
}
