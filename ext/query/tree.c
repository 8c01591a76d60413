#include "query/tree.h"

void tree_push(TreeBuilder *tree, uint32_t node) {
    if (node != NO_NODE)
        ARRAY_PUSH(tree->task, &tree->stack, node);
}

// Makes a node whose children are on the stack from `base` up, and takes them off. Its
// children, kind and number together are the key by which an equal node is found and reused.
static uint32_t make_node(TreeBuilder *tree, NodeKind kind, uint32_t number, size_t base) {
    Query *query = tree->query;
    Numbers *stack = &tree->stack;
    Node node = {kind, number, (uint32_t)query->children.count, (uint32_t)(stack->count - base)};
    uint32_t made = NO_NODE;
    if (ARRAY_PUSH(tree->task, stack, kind) && ARRAY_PUSH(tree->task, stack, number))
        made = string_set_add(tree->task, &tree->known_nodes,
                              (Bytes){(const uint8_t *)(stack->items + base),
                                      (stack->count - base) * sizeof *stack->items});
    if (made == query->nodes.count && ARRAY_PUSH(tree->task, &query->nodes, node))
        for (size_t i = 0; i < node.child_count; i++)
            ARRAY_PUSH(tree->task, &query->children, stack->items[base + i]);
    stack->count = base;
    return task_ok(tree->task) ? made : NO_NODE;
}

uint32_t tree_term(TreeBuilder *tree, uint32_t term) {
    return term == NOT_IN_SET ? NO_NODE : make_node(tree, NODE_TERM, term, tree->stack.count);
}

uint32_t tree_near(TreeBuilder *tree, uint32_t left, uint32_t right, uint32_t distance) {
    size_t base = tree->stack.count;
    tree_push(tree, left);
    tree_push(tree, right);
    tree->query->needs_positions = "NEAR";
    return make_node(tree, NODE_NEAR, distance, base);
}

uint32_t tree_not(TreeBuilder *tree, uint32_t child) {
    size_t base = tree->stack.count;
    tree_push(tree, child);
    return child == NO_NODE ? NO_NODE : make_node(tree, NODE_NOT, 0, base);
}

// Each NOT is asked about every document, so a group keeps only one: -a -b becomes -(a OR b), and
// -a OR -b becomes -(a b).
static void join_exclusions(TreeBuilder *tree, NodeKind kind, size_t base) {
    const Query *query = tree->query;
    Numbers *stack = &tree->stack;
    size_t excluded = stack->count;
    for (size_t i = stack->count; i-- > base;) {
        const Node *node = &query->nodes.items[stack->items[i]];
        if (node->kind == NODE_NOT) {
            stack->items[i] = stack->items[--excluded];
            stack->items[excluded] = query->children.items[node->first_child];
        }
    }
    tree_push(tree,
              tree_not(tree, tree_group(tree, kind == NODE_OR ? NODE_AND : NODE_OR, excluded)));
}

uint32_t tree_group(TreeBuilder *tree, NodeKind kind, size_t base) {
    if (tree->stack.count - base > 1)
        join_exclusions(tree, kind, base);
    if (tree->stack.count == base)
        return NO_NODE;
    Numbers children = {.items = tree->stack.items + base, .count = tree->stack.count - base};
    numbers_sort_distinct(&children);
    tree->stack.count = base + children.count;
    return children.count == 1 ? tree->stack.items[--tree->stack.count]
                               : make_node(tree, kind, 0, base);
}

bool tree_may_be_stop_words(const TreeBuilder *tree, uint32_t node) {
    if (node == NO_NODE)
        return false;
    const Query *query = tree->query;
    const Node *parent = &query->nodes.items[node];
    if (parent->kind == NODE_TERM)
        return query->terms.items[parent->number].may_be_stop_words;
    for (size_t i = 0; i < parent->child_count; i++)
        if (!tree_may_be_stop_words(tree, query->children.items[parent->first_child + i]))
            return false;
    return parent->kind != NODE_NOT;
}

// "a OR NOT a" matches every document, and scores those with a.
static uint32_t make_optional(TreeBuilder *tree, uint32_t node) {
    size_t base = tree_begin_group(tree);
    tree_push(tree, node);
    tree_push(tree, tree_not(tree, node));
    return tree_group(tree, NODE_OR, base);
}

void tree_relax_stop_words(TreeBuilder *tree, size_t base) {
    bool has_other = false;
    for (size_t i = base; i < tree->stack.count && !has_other; i++) {
        uint32_t child = tree->stack.items[i];
        has_other = tree->query->nodes.items[child].kind != NODE_NOT &&
                    !tree_may_be_stop_words(tree, child);
    }
    for (size_t i = base; i < tree->stack.count && has_other; i++) {
        if (!tree_may_be_stop_words(tree, tree->stack.items[i]))
            continue;
        uint32_t optional = make_optional(tree, tree->stack.items[i]);
        if (optional != NO_NODE)
            tree->stack.items[i] = optional;
    }
}

void tree_builder_free(TreeBuilder *tree) {
    string_set_free(&tree->known_nodes);
    ARRAY_FREE(&tree->stack);
}

void query_free(Query *query) {
    atoms_free(&query->atoms);
    ARRAY_FREE(&query->slots);
    ARRAY_FREE(&query->terms);
    ARRAY_FREE(&query->nodes);
    ARRAY_FREE(&query->children);
}
