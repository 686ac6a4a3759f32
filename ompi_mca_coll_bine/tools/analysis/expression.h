/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Symbolic values: trees whose leaves are ranks and whose nodes are reductions.
 *
 * Trees are hash-consed, so two expressions are the same number exactly if they are sure to give
 * the same bits. A tree does not say which unit it reduces, so all units that take the same path
 * share one.
 */

#ifndef BINE_ANALYSIS_EXPRESSION_H
#define BINE_ANALYSIS_EXPRESSION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t bine_expression_t;

#define BINE_UNDEFINED ((bine_expression_t) 0)

typedef struct bine_node_t bine_node_t;

/* Starts zeroed but for `ranks`. */
typedef struct bine_expressions_t {
    int ranks;
    bine_node_t *nodes;
    size_t node_count;
    size_t node_capacity;

    bine_expression_t *slots; /* the hash table */
    size_t slot_count;
    size_t slots_used;

    uint32_t census_count;
    uint32_t *counted_in; /* by rank: the last census that met it */
    bine_expression_t *stack;
    size_t stack_capacity;
} bine_expressions_t;

/* Which ranks contribute to an expression, and how. */
typedef struct bine_census_t {
    int missing;  /* the first rank that is absent, or BINE_NOBODY */
    int highest;  /* the last rank that is present */
    int repeated; /* a rank that counts more than once, or BINE_NOBODY */
    bool in_rank_order;
} bine_census_t;

static inline bine_expression_t bine_expression_of_rank(int rank)
{
    return (bine_expression_t) rank + 1;
}

static inline int bine_expression_rank(bine_expression_t leaf)
{
    return (int) leaf - 1;
}

/* `left` op `right`. BINE_UNDEFINED if out of memory. */
bine_expression_t bine_expression_ordered(bine_expressions_t *pool, bine_expression_t left,
                                          bine_expression_t right);

/* A reduction in unknown order, which equals no other. BINE_UNDEFINED if out of memory. */
bine_expression_t bine_expression_unordered(bine_expressions_t *pool, bine_expression_t one,
                                            bine_expression_t other);

/* False if out of memory. */
bool bine_expression_census(bine_expressions_t *pool, bine_expression_t expression,
                            bine_census_t *census);

/* Strips from two unequal expressions the outer operands that they have in common. */
void bine_expression_narrow(const bine_expressions_t *pool, bine_expression_t *one,
                            bine_expression_t *other);

#define BINE_EXPRESSION_TEXT_BYTES 200

/* Such as "((0 + 1) + {2 + 3})", with braces where the order is open. A long one ends in "...". */
const char *bine_expression_text(const bine_expressions_t *pool, bine_expression_t expression,
                                 char text[BINE_EXPRESSION_TEXT_BYTES]);

void bine_expressions_free(bine_expressions_t *pool);

#endif
