/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/outputs.h"

#include "core/patterns/prefix.h"
#include "core/plan/arithmetic.h"

static bine_fault_place_t output_place(int rank, size_t unit)
{
    return (bine_fault_place_t){BINE_NO_ROUND, rank, unit};
}

static bool fail_unwritten(bine_fault_t *fault, bine_fault_place_t place)
{
    return bine_fail(fault, BINE_FAULT_WRONG_OUTPUT, place, "the unit never arrives");
}

/* Checks that `range` of a rank is a copy of the input of `source` from `position` on. */
static bool check_copy(const bine_vectors_t *vectors, int rank, bine_range_t range, int source,
                       size_t position, bine_fault_t *fault)
{
    const bine_symbol_t *vector = bine_vector_of(vectors, rank);
    for (size_t unit = range.offset; unit < bine_range_end(range); ++unit, ++position) {
        bine_symbol_t held = vector[unit];
        if (BINE_UNDEFINED == held.expression) {
            return fail_unwritten(fault, output_place(rank, unit));
        }
        if (bine_expression_of_rank(source) != held.expression || position != held.position) {
            return bine_fail(fault, BINE_FAULT_WRONG_OUTPUT, output_place(rank, unit),
                             "holds unit %u of rank %d instead of unit %zu of rank %d",
                             held.position, bine_expression_rank(held.expression), position,
                             source);
        }
    }
    return true;
}

/* The n-th block from a source is the n-th that the source has for this rank. */
static bool check_source(const bine_vectors_t *vectors, const bine_call_t *calls, int rank,
                         int source, bine_fault_t *fault)
{
    int sent = BINE_NO_BLOCK;
    int block = BINE_NO_BLOCK;
    while (BINE_NO_BLOCK != (block = bine_call_next_block(&calls[rank], false, source, block))) {
        sent = bine_call_next_block(&calls[source], true, rank, sent);
        assert(BINE_NO_BLOCK != sent);
        if (!check_copy(vectors, rank, bine_call_blocks(&calls[rank], block, 1), source,
                        bine_call_blocks(&calls[source], sent, 1).offset, fault)) {
            return false;
        }
    }
    return true;
}

static bool check_movement(const bine_vectors_t *vectors, const bine_call_t *calls, int rank,
                           bine_fault_t *fault)
{
    const bine_call_t *call = &calls[rank];
    bine_range_t output = bine_call_output(call);
    if (0 == output.length || BINE_BCAST == call->collective || BINE_SCATTER == call->collective) {
        return check_copy(vectors, rank, output, call->root, output.offset, fault);
    }

    bool personalised = bine_collective_is_personalised(call->collective);
    for (int source = 0; source < call->size; ++source) {
        bine_range_t block = personalised ? output : bine_call_blocks(call, source, 1);
        if (!(personalised ? check_source(vectors, calls, rank, source, fault)
                           : check_copy(vectors, rank, block, source, block.offset, fault))) {
            return false;
        }
    }
    return true;
}

static bool check_contributions(bine_vectors_t *vectors, const bine_call_t *call,
                                bine_expression_t expression, bine_fault_place_t place,
                                bine_fault_t *fault)
{
    bine_census_t census;
    if (!bine_expression_census(&vectors->expressions, expression, &census)) {
        return bine_fail_for_memory(fault);
    }
    int last = !bine_collective_is_prefix(call->collective) ? call->size - 1
               : BINE_SCAN == call->collective              ? call->rank
                                                            : call->rank - 1;
    if (census.highest > last) {
        return bine_fail(fault, BINE_FAULT_WRONG_OUTPUT, place, "includes rank %d", census.highest);
    }
    if (BINE_NOBODY != census.missing && census.missing <= last) {
        return bine_fail(fault, BINE_FAULT_MISSING, place, "never hears from rank %d",
                         census.missing);
    }
    if (BINE_BARRIER == call->collective) {
        return true;
    }
    if (BINE_NOBODY != census.repeated) {
        return bine_fail(fault, BINE_FAULT_DUPLICATE, place, "rank %d counts more than once",
                         census.repeated);
    }
    if (!call->commutative && !census.in_rank_order) {
        return bine_fail(fault, BINE_FAULT_ORDER, place,
                         "a non-commutative operation is not sure to be applied in rank order");
    }
    return true;
}

static bool fail_bracketing(const bine_expressions_t *pool, bine_expression_t own,
                            bine_expression_t first, const char *whose, bine_fault_place_t place,
                            bine_fault_t *fault)
{
    char own_text[BINE_EXPRESSION_TEXT_BYTES];
    char first_text[BINE_EXPRESSION_TEXT_BYTES];
    bine_expression_narrow(pool, &own, &first);
    return bine_fail(fault, BINE_FAULT_BRACKETING, place, "it has %s where %s has %s",
                     bine_expression_text(pool, own, own_text), whose,
                     bine_expression_text(pool, first, first_text));
}

static bool check_reduction(bine_vectors_t *vectors, const bine_call_t *call, bine_fault_t *fault)
{
    const bine_symbol_t *vector = bine_vector_of(vectors, call->rank);
    const bine_symbol_t *first_vector = bine_vector_of(vectors, 0);
    bool must_equal_first = BINE_ALLREDUCE == call->collective && 0 != call->rank;
    bine_expression_t proven = BINE_UNDEFINED;

    bine_range_t output = bine_call_output(call);
    for (size_t unit = output.offset; unit < bine_range_end(output); ++unit) {
        bine_fault_place_t place = output_place(call->rank, unit);
        bine_symbol_t held = vector[unit];
        if (BINE_UNDEFINED == held.expression) {
            return fail_unwritten(fault, place);
        }
        if (unit != held.position) {
            return bine_fail(fault, BINE_FAULT_WRONG_OUTPUT, place, "holds element %u",
                             held.position);
        }
        if (must_equal_first && held.expression == first_vector[unit].expression) {
            continue;
        }
        if (proven != held.expression
            && !check_contributions(vectors, call, held.expression, place, fault)) {
            return false;
        }
        proven = held.expression;
        if (must_equal_first) {
            return fail_bracketing(&vectors->expressions, held.expression,
                                   first_vector[unit].expression, "rank 0", place, fault);
        }
    }
    return true;
}

bool bine_outputs_check(bine_vectors_t *vectors, const bine_call_t *calls, bine_fault_t *fault)
{
    bool reduces = bine_collective_reduces(calls->collective) || BINE_BARRIER == calls->collective;
    for (int rank = 0; rank < calls->size; ++rank) {
        if (!(reduces ? check_reduction(vectors, &calls[rank], fault)
                      : check_movement(vectors, calls, rank, fault))) {
            return false;
        }
    }
    return true;
}

/* How many of `count` ranks make up the left operand. */
static int left_count(const bine_call_t *call, int count)
{
    if (!bine_collective_is_prefix(call->collective)) {
        return 1 << (bine_ceil_log2(count) - 1);
    }
    int width = 1;
    while (0 == count / width % BINE_REPRODUCIBLE_RUN && count / width > BINE_REPRODUCIBLE_RUN) {
        width *= BINE_REPRODUCIBLE_RUN;
    }
    /* The right operand is the last run of ranks, or the last part of it if it is the only run. */
    int parts = count / width;
    return count - width * (parts > BINE_REPRODUCIBLE_RUN ? parts % BINE_REPRODUCIBLE_RUN : 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree */
static bine_expression_t fixed_brackets(bine_expressions_t *pool, const bine_call_t *call,
                                        int first, int count)
{
    if (1 == count) {
        return bine_expression_of_rank(first);
    }
    int left = left_count(call, count);
    return bine_expression_ordered(pool, fixed_brackets(pool, call, first, left),
                                   fixed_brackets(pool, call, first + left, count - left));
}

bool bine_outputs_check_brackets(bine_vectors_t *vectors, const bine_call_t *calls,
                                 bine_fault_t *fault)
{
    bool is_prefix = bine_collective_is_prefix(calls->collective);
    bine_expression_t wanted = BINE_UNDEFINED;
    for (int rank = 0; rank < calls->size; ++rank) {
        bine_range_t output = bine_call_output(&calls[rank]);
        if (0 != output.length && (is_prefix || BINE_UNDEFINED == wanted)) {
            int count = is_prefix ? rank + (BINE_SCAN == calls->collective) : calls->size;
            wanted = fixed_brackets(&vectors->expressions, calls, 0, count);
        }
        for (size_t unit = output.offset; unit < bine_range_end(output); ++unit) {
            bine_expression_t held = bine_vector_of(vectors, rank)[unit].expression;
            if (held != wanted) {
                return BINE_UNDEFINED == wanted
                           ? bine_fail_for_memory(fault)
                           : fail_bracketing(&vectors->expressions, held, wanted, "the fixed tree",
                                             output_place(rank, unit), fault);
            }
        }
    }
    return true;
}
