/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/expression.h"

#include "core/plan/arithmetic.h"
#include "core/plan/array.h"
#include "core/plan/team.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_SLOT_COUNT 64

struct bine_node_t {
    bine_expression_t left;
    bine_expression_t right;
    uint32_t counted_in; /* the last census that met it */
    bool ordered;
};

/* Expressions are numbered: undefined, then the ranks, then the nodes. */
static bool is_leaf(const bine_expressions_t *pool, bine_expression_t expression)
{
    return expression <= (bine_expression_t) pool->ranks;
}

static bine_node_t *node_of(const bine_expressions_t *pool, bine_expression_t expression)
{
    return &pool->nodes[expression - (bine_expression_t) pool->ranks - 1];
}

static bine_expression_t add_node(bine_expressions_t *pool, bine_node_t node)
{
    size_t number = (size_t) pool->ranks + 1 + pool->node_count;
    if (number > UINT32_MAX
        || !BINE_RESERVE(pool->nodes, pool->node_capacity, pool->node_count + 1)) {
        return BINE_UNDEFINED;
    }
    pool->nodes[pool->node_count++] = node;
    return (bine_expression_t) number;
}

/* The slot that holds this node, or the free one where it belongs. */
static bine_expression_t *find_slot(const bine_expressions_t *pool, bine_expression_t left,
                                    bine_expression_t right)
{
    uint64_t hash = ((uint64_t) left << 32 | right) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    for (;; ++hash) {
        bine_expression_t *slot = &pool->slots[hash & (pool->slot_count - 1)];
        if (BINE_UNDEFINED == *slot
            || (node_of(pool, *slot)->left == left && node_of(pool, *slot)->right == right)) {
            return slot;
        }
    }
}

static bool grow_table(bine_expressions_t *pool)
{
    bine_expression_t *old_slots = pool->slots;
    size_t old_count = pool->slot_count;
    size_t count = 0 == old_count ? FIRST_SLOT_COUNT : 2 * old_count;
    bine_expression_t *slots = calloc(count, sizeof(*slots));
    if (NULL == slots) {
        return false;
    }

    pool->slots = slots;
    pool->slot_count = count;
    for (size_t i = 0; i < old_count; ++i) {
        if (BINE_UNDEFINED != old_slots[i]) {
            const bine_node_t *node = node_of(pool, old_slots[i]);
            *find_slot(pool, node->left, node->right) = old_slots[i];
        }
    }
    free(old_slots);
    return true;
}

bine_expression_t bine_expression_ordered(bine_expressions_t *pool, bine_expression_t left,
                                          bine_expression_t right)
{
    if (2 * pool->slots_used >= pool->slot_count && !grow_table(pool)) {
        return BINE_UNDEFINED;
    }
    bine_expression_t *slot = find_slot(pool, left, right);
    if (BINE_UNDEFINED == *slot) {
        *slot = add_node(pool, (bine_node_t){.left = left, .right = right, .ordered = true});
        pool->slots_used++;
    }
    return *slot;
}

bine_expression_t bine_expression_unordered(bine_expressions_t *pool, bine_expression_t one,
                                            bine_expression_t other)
{
    return add_node(pool, (bine_node_t){.left = one, .right = other});
}

static int leftmost_rank(const bine_expressions_t *pool, bine_expression_t expression)
{
    while (!is_leaf(pool, expression)) {
        expression = node_of(pool, expression)->left;
    }
    return bine_expression_rank(expression);
}

static int first_uncounted_rank(const bine_expressions_t *pool)
{
    for (int rank = 0; rank < pool->ranks; ++rank) {
        if (pool->counted_in[rank] != pool->census_count) {
            return rank;
        }
    }
    return BINE_NOBODY;
}

/* Walks from left to right. It enters a shared subtree once, or a barrier's could take forever. */
bool bine_expression_census(bine_expressions_t *pool, bine_expression_t expression,
                            bine_census_t *census)
{
    if (NULL == pool->counted_in) {
        pool->counted_in = calloc((size_t) pool->ranks, sizeof(*pool->counted_in));
    }
    if (NULL == pool->counted_in
        || !BINE_RESERVE(pool->stack, pool->stack_capacity, pool->node_count + 1)) {
        return false;
    }

    *census = (bine_census_t){.repeated = BINE_NOBODY, .in_rank_order = true};
    uint32_t stamp = ++pool->census_count;
    int ranks_met = 0;
    size_t depth = 0;
    pool->stack[depth++] = expression;
    while (depth > 0) {
        bine_expression_t next = pool->stack[--depth];
        uint32_t *counted_in = is_leaf(pool, next) ? &pool->counted_in[bine_expression_rank(next)]
                                                   : &node_of(pool, next)->counted_in;
        if (stamp == *counted_in) {
            if (BINE_NOBODY == census->repeated) {
                census->repeated = leftmost_rank(pool, next);
            }
        } else if (is_leaf(pool, next)) {
            census->in_rank_order &= bine_expression_rank(next) == ranks_met++;
            census->highest = bine_max(census->highest, bine_expression_rank(next));
        } else {
            const bine_node_t *node = node_of(pool, next);
            census->in_rank_order &= node->ordered;
            pool->stack[depth++] = node->right;
            pool->stack[depth++] = node->left;
        }
        *counted_in = stamp;
    }
    census->missing = first_uncounted_rank(pool);
    return true;
}

void bine_expression_narrow(const bine_expressions_t *pool, bine_expression_t *one,
                            bine_expression_t *other)
{
    while (!is_leaf(pool, *one) && !is_leaf(pool, *other)) {
        const bine_node_t *a = node_of(pool, *one);
        const bine_node_t *b = node_of(pool, *other);
        if (!a->ordered || !b->ordered || (a->left != b->left && a->right != b->right)) {
            return;
        }
        *one = a->left == b->left ? a->right : a->left;
        *other = a->left == b->left ? b->right : b->left;
    }
}

static void append(char *text, const char *more)
{
    size_t used = strlen(text);
    snprintf(text + used, BINE_EXPRESSION_TEXT_BYTES - used, "%s", more);
}

static bool is_full(const char *text)
{
    return BINE_EXPRESSION_TEXT_BYTES - 1 == strlen(text);
}

/* Each level writes a bracket first, so the room in the text bounds the depth. */
static void append_expression(const bine_expressions_t *pool, bine_expression_t expression,
                              char *text)
{
    if (is_leaf(pool, expression)) {
        char rank[16];
        snprintf(rank, sizeof(rank), "%d", bine_expression_rank(expression));
        append(text, rank);
    } else if (!is_full(text)) {
        const bine_node_t *node = node_of(pool, expression);
        append(text, node->ordered ? "(" : "{");
        append_expression(pool, node->left, text);
        append(text, " + ");
        append_expression(pool, node->right, text);
        append(text, node->ordered ? ")" : "}");
    }
}

const char *bine_expression_text(const bine_expressions_t *pool, bine_expression_t expression,
                                 char text[BINE_EXPRESSION_TEXT_BYTES])
{
    text[0] = '\0';
    append_expression(pool, expression, text);
    if (is_full(text)) {
        memcpy(text + BINE_EXPRESSION_TEXT_BYTES - sizeof("..."), "...", sizeof("..."));
    }
    return text;
}

void bine_expressions_free(bine_expressions_t *pool)
{
    free(pool->nodes);
    free(pool->slots);
    free(pool->counted_in);
    free(pool->stack);
    *pool = (bine_expressions_t){0};
}
