// Builds a query's tree of nodes, whatever syntax it was typed in.
//
// Each builder returns a node's number, and equal nodes get the same one. NO_NODE stands for a part
// of the query with nothing to search for, and drops out of any node above it. It is also the
// result after a failure.
#pragma once

#include "query/query.h"

typedef struct {
    Task *task;
    Query *query;
    StringSet known_nodes; // numbered as the nodes are
    Numbers stack;         // the children of the nodes under way
} TreeBuilder;

// `term` is a result of term_make.
uint32_t tree_term(TreeBuilder *tree, uint32_t term);
// Both sides must be terms' nodes.
uint32_t tree_near(TreeBuilder *tree, uint32_t left, uint32_t right, uint32_t distance);
uint32_t tree_not(TreeBuilder *tree, uint32_t child);

// To make an AND or an OR, keep the result of tree_begin_group, push each child, and pass that
// result to tree_group as `base`. Groups may nest.
static inline size_t tree_begin_group(const TreeBuilder *tree) {
    return tree->stack.count;
}

void tree_push(TreeBuilder *tree, uint32_t node);
uint32_t tree_group(TreeBuilder *tree, NodeKind kind, size_t base);

// Whether the node would have nothing to search for, had its words been typed with accents.
bool tree_may_be_stop_words(const TreeBuilder *tree, uint32_t node);
// Before an AND is made: each such child adds to the score but excludes nothing, provided that
// some other child is searched for.
void tree_relax_stop_words(TreeBuilder *tree, size_t base);

static inline bool tree_is_term(const TreeBuilder *tree, uint32_t node) {
    return node != NO_NODE && tree->query->nodes.items[node].kind == NODE_TERM;
}

// Leaves the query as it is.
void tree_builder_free(TreeBuilder *tree);
