/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/cases.h"

#include "tools/analysis/dice.h"
#include "tools/analysis/edges.h"
#include "core/plan/arithmetic.h"
#include "core/select/constraints.h"

#include <stdint.h>
#include <stdlib.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof(*(array)))

#define EVERY_ROOT_TO 32
#define EVERY_SIZE_TO 128
#define PERSONALISED_SIZES_TO 1024
#define LINEAR_SIZES_TO 513

/*
 * Half of the drawn radices are small, and all on many ranks, as scratch may grow with the radix.
 */
#define SMALL_RADIX_TO 6

/* Odd, even and powers of two, with both odd and even numbers of rounds. */
static const int sampled_sizes[] = {129, 192, 255, 256, 342, 513, 1022, 4096};

/* How much data a call has. See set_amount(). */
typedef enum amount_t {
    NOTHING,
    LEAST,
    SHORT,
    EVEN,
    UNEVEN,
    MANY
} amount_t;

/* Algorithms choose variants by bytes, so large units reach them with few symbols. */
#define TINY ((size_t) 1)
#define MIDDLING BINE_KIB
#define HUGE_UNIT (16 * BINE_MIB)

/* A case costs about the square of its size, so larger communicators go without most recipes. */
typedef struct recipe_t {
    int to_size;
    int to_size_with_blocks; /* with blocks, even the least amount is a unit per rank */
    amount_t amount;
    size_t unit_bytes;
    size_t segment_bytes;
} recipe_t;

static const recipe_t recipes[] = {
    {BINE_MAX_CASE_RANKS, BINE_MAX_CASE_RANKS, LEAST, TINY, 0},
    {BINE_MAX_CASE_RANKS, 1024, EVEN, HUGE_UNIT, 0},
    {1024, 512, SHORT, MIDDLING, 0},
    {1024, EVERY_SIZE_TO, EVEN, 250, 0}, /* a long vector of very short blocks */
    {512, 256, UNEVEN, HUGE_UNIT, 0},
    {EVERY_SIZE_TO, EVERY_SIZE_TO, UNEVEN, TINY, 0},
    {EVERY_SIZE_TO, 64, SHORT, HUGE_UNIT, 0},
    {64, 64, NOTHING, TINY, 0},
    {64, 64, SHORT, TINY, 0},
    {64, 64, EVEN, MIDDLING, 0},
    {64, 64, UNEVEN, MIDDLING, 0},
    {32, 32, LEAST, MIDDLING, 0},
    {32, 32, LEAST, HUGE_UNIT, 0},
    {32, 32, EVEN, TINY, 0},
    {32, 32, UNEVEN, 32, 0},
    {32, 32, UNEVEN, 32 * BINE_KIB, 0},
    {32, 32, UNEVEN, 32 * BINE_KIB, 80 * BINE_KIB},
    {32, 0, MANY, 48 * BINE_KIB, 0}, /* in one node: two chunks, each with a slice for every rank */
};

static void set_amount(bine_case_t *a_case, amount_t amount)
{
    size_t size = (size_t) a_case->call.size;
    const struct {
        size_t vector; /* the count of a collective without blocks */
        size_t block;  /* the count of one with blocks */
        bine_spread_t spread;
    } amounts[] = {
        [NOTHING] = {0, 0, BINE_EVEN},
        [LEAST] = {1, 1, BINE_UNEVEN},
        [SHORT] = {2 * size / 3, 2, BINE_SPARSE},
        [EVEN] = {size, 1, BINE_EVEN},
        [UNEVEN] = {2 * size - 1, 3, BINE_UNEVEN},
        [MANY] = {3 * size + 1, 3, BINE_EVEN},
    };

    bine_collective_t collective = a_case->call.collective;
    a_case->call.count =
        bine_collective_has_blocks(collective) ? amounts[amount].block : amounts[amount].vector;
    a_case->spread = bine_collective_has_offsets(collective) ? amounts[amount].spread : BINE_EVEN;
}

static size_t block_length(const bine_case_t *a_case, int from, int block)
{
    uint32_t dice = bine_scramble(a_case->call.size, from, block);
    switch (a_case->spread) {
    case BINE_UNEVEN:
        return dice % (a_case->call.count + 1);
    case BINE_SPARSE:
        return 0 == dice % 4 ? a_case->call.count : 0;
    default:
        return a_case->call.count;
    }
}

/* A received block gets the length with which its source sends it. */
static void fill_offsets(const bine_case_t *a_case, const bine_call_t *call, size_t *offsets)
{
    bool has_edges = bine_collective_has_edges(call->collective);
    int sent = bine_call_sent_blocks(call);
    offsets[0] = 0;
    for (int block = 0; block < bine_call_listed_blocks(call); ++block) {
        int peer = has_edges ? bine_call_peer(call, block) : 0;
        int at_source = bine_collective_has_neighbors(call->collective) ? block - sent
                        : BINE_GATHERV == call->collective              ? 0
                                                                        : call->rank;
        size_t length = block < sent ? block_length(a_case, call->rank, block)
                                     : block_length(a_case, peer, at_source);
        offsets[block + 1] = offsets[block] + (BINE_NOBODY == peer ? 0 : length);
    }
}

/* The most entries that a rank's table of offsets may need. */
static size_t table_length(const bine_call_t *call)
{
    if (bine_collective_has_neighbors(call->collective)) {
        return 2 * BINE_GRAPH_DEGREE + 1;
    }
    return (bine_collective_has_edges(call->collective) ? 2 : 1) * (size_t) call->size + 1;
}

static void fill_calls(const bine_case_t *a_case, bine_call_t *calls, bine_graph_t *graphs,
                       size_t *offsets)
{
    bine_collective_t collective = a_case->call.collective;
    for (int rank = 0; rank < a_case->call.size; ++rank) {
        bine_call_t *call = &calls[rank];
        *call = a_case->call;
        call->rank = rank;
        if (bine_collective_has_neighbors(collective)) {
            (BINE_EVEN == a_case->spread ? bine_graph_ring : bine_graph_draw)(call, &graphs[rank]);
        }
        if (bine_collective_has_edges(collective) && 0 != rank) {
            offsets += table_length(call);
        }
        if (bine_collective_has_offsets(collective)) {
            if (bine_collective_has_edges(collective) || 0 == rank) {
                fill_offsets(a_case, call, offsets);
            }
            call->count = 0;
            call->offsets = offsets;
        }
    }
}

bine_call_t *bine_case_calls(const bine_case_t *a_case)
{
    bine_call_t call = a_case->call;
    size_t size = (size_t) call.size;
    size_t tables = bine_collective_has_edges(call.collective) ? size : 1;
    size_t survey_bytes = 0;
    for (call.rank = 0; call.rank < call.size; ++call.rank) {
        survey_bytes += bine_survey_bytes(&call);
    }
    bine_call_t *calls = malloc(size * (sizeof(bine_call_t) + sizeof(bine_graph_t))
                                + tables * table_length(&call) * sizeof(size_t) + survey_bytes);
    if (NULL == calls) {
        return NULL;
    }
    bine_graph_t *graphs = (bine_graph_t *) (calls + size);
    size_t *offsets = (size_t *) (graphs + size);
    fill_calls(a_case, calls, graphs, offsets);

    uint8_t *table = (uint8_t *) (offsets + tables * table_length(&call));
    for (size_t rank = 0; rank < size; ++rank) {
        table += bine_survey_hold(calls, &calls[rank], table);
    }
    return calls;
}

bine_case_t bine_case_in_blocks(bine_collective_t collective, int size, int root, size_t bytes)
{
    bine_case_t a_case = {
        .call = {
            .collective = collective, .size = size, .root = root, .count = 1, .commutative = true}};
    if (BINE_BARRIER != collective) {
        set_amount(&a_case, EVEN);
        size_t blocks = bine_collective_has_neighbors(collective) ? 2 : (size_t) size;
        a_case.call.unit_bytes = 0 == bytes ? 1 : (bytes - 1) / blocks + 1;
    }
    return a_case;
}

void bine_case_print(const bine_case_t *a_case, FILE *stream)
{
    static const char *const counts[] = {
        [BINE_EVEN] = "count", [BINE_UNEVEN] = "counts up to", [BINE_SPARSE] = "counts of 0 or"};

    const bine_call_t *call = &a_case->call;
    fprintf(stream, "%d ranks", call->size);
    if (bine_collective_has_root(call->collective)) {
        fprintf(stream, ", root %d", call->root);
    }
    fprintf(stream, ", %s %zu, units of %zu B", counts[a_case->spread], call->count,
            call->unit_bytes);
    if (0 != call->segment_bytes) {
        fprintf(stream, ", segments of %zu B", call->segment_bytes);
    }
    if (0 != call->radix) {
        fprintf(stream, ", radix %d", call->radix);
    }
    if (!call->commutative) {
        fputs(", non-commutative", stream);
    }
}

/* Whether rank 0 has a round for every other rank, or swaps with them all in one. */
static bool is_linear(bine_collective_t collective, const bine_algorithm_t *algorithm)
{
    bine_case_t a_case = bine_case_in_blocks(collective, EVERY_SIZE_TO, 0, 0);
    bine_call_t *calls = bine_case_calls(&a_case);
    bine_plan_t plan = {0};
    bine_step_t step = {0};
    bool built = NULL != calls && NULL == bine_constraint_broken(algorithm, calls)
                 && bine_plan_build(&plan, calls, algorithm->build);
    bool linear = built && plan.rounds >= EVERY_SIZE_TO - 1;
    for (int round = 0; built && !linear && round < plan.rounds; ++round) {
        linear =
            bine_plan_step(&plan, round, &step) && step.transfer_count / 2 >= EVERY_SIZE_TO - 1;
    }
    bine_step_free(&step);
    bine_plan_free(&plan);
    free(calls);
    return linear;
}

bool bine_cases_sweep_size(bine_collective_t collective, const bine_algorithm_t *algorithm,
                           int size)
{
    if (bine_collective_is_personalised(collective) && size > PERSONALISED_SIZES_TO) {
        return false;
    }
    for (size_t i = 0; i < LENGTH_OF(sampled_sizes); ++i) {
        if (size == sampled_sizes[i]) {
            return size <= LINEAR_SIZES_TO || !is_linear(collective, algorithm);
        }
    }
    return size <= EVERY_SIZE_TO;
}

/*
 * Tries commutative and non-commutative ops where both are allowed; on many ranks only the latter.
 */
static bool visit_operations(bine_case_t a_case, const bine_algorithm_t *algorithm,
                             bine_case_visitor_t *visit, void *context)
{
    /* Only plans for two ranks treat a user's op differently from a predefined one. */
    if (bine_collective_reduces(a_case.call.collective) && 2 == a_case.call.size) {
        if (!visit(&a_case, context)) {
            return false;
        }
        a_case.call.has_user_op = true;
    }
    if (bine_collective_reduces(a_case.call.collective)
        && 0 == (algorithm->constraints & BINE_NEEDS_COMMUTATIVE)) {
        if (a_case.call.size <= EVERY_SIZE_TO && !visit(&a_case, context)) {
            return false;
        }
        a_case.call.commutative = false;
    }
    return visit(&a_case, context);
}

/* Small sizes are cheap, and have most of the corner cases. */
static int draws_per_recipe(const bine_call_t *call)
{
    if (BINE_BARRIER == call->collective) {
        return call->size <= EVERY_SIZE_TO ? 16 : 2;
    }
    if (bine_collective_has_root(call->collective)) {
        return call->size <= 8 ? 4 : 1; /* each root has draws of its own */
    }
    return call->size <= 16 ? 16 : (call->size <= EVERY_ROOT_TO ? 4 : 1);
}

/* Draws 0, which is the default, or a radix of at most the number of ranks plus one. */
static int draw_radix(bine_dice_t *dice)
{
    bool is_small = dice->size > EVERY_SIZE_TO || 0 == bine_roll(dice, 2);
    int radix =
        1 + bine_roll(dice, bine_min(dice->size + 1, is_small ? SMALL_RADIX_TO : BINE_MAX_RADIX));
    return 1 == radix ? 0 : radix;
}

static bool visit_draws(bine_case_t a_case, const bine_algorithm_t *algorithm, int recipe,
                        bine_case_visitor_t *visit, void *context)
{
    bool draws_seed = BINE_NO_SEED == a_case.seed && bine_network_matters(algorithm);
    bool draws_radix = 0 == a_case.call.radix && 0 != (algorithm->tags & BINE_TAG_RADIX);
    if (!draws_seed && !draws_radix) {
        return visit_operations(a_case, algorithm, visit, context);
    }
    bine_dice_t dice = {.size = a_case.call.size,
                        .seed = a_case.call.root * (int) LENGTH_OF(recipes) + recipe};
    for (int turn = 0; turn < draws_per_recipe(&a_case.call); ++turn) {
        if (draws_seed) {
            a_case.seed = 1 + bine_roll(&dice, BINE_MAX_SEED);
        }
        if (draws_radix) {
            a_case.call.radix = draw_radix(&dice);
        }
        if (!visit_operations(a_case, algorithm, visit, context)) {
            return false;
        }
    }
    return true;
}

/* Successive recipes put the root at the first rank, the last rank, or one in between. */
static int sampled_root(int size, int recipe)
{
    switch ((size + recipe) % 4) {
    case 0:
        return 0;
    case 1:
        return size - 1;
    default:
        return (int) (bine_scramble(size, recipe, 0) % (uint32_t) size);
    }
}

bool bine_cases_visit(bine_collective_t collective, const bine_algorithm_t *algorithm, int size,
                      bine_fixed_t fixed, bine_case_visitor_t *visit, void *context)
{
    bine_case_t a_case = bine_case_in_blocks(collective, size, 0, 0);
    a_case.seed = fixed.seed;
    a_case.call.radix = 0 == (algorithm->tags & BINE_TAG_RADIX) ? 0 : fixed.radix;
    if (BINE_BARRIER == collective) {
        return visit_draws(a_case, algorithm, 0, visit, context);
    }

    bool has_blocks = bine_collective_has_blocks(collective);
    for (int i = 0; i < (int) LENGTH_OF(recipes); ++i) {
        if (size > (has_blocks ? recipes[i].to_size_with_blocks : recipes[i].to_size)) {
            continue;
        }
        set_amount(&a_case, recipes[i].amount);
        a_case.call.unit_bytes = recipes[i].unit_bytes;
        a_case.call.segment_bytes = recipes[i].segment_bytes;

        int first_root = fixed.root;
        int roots = 1;
        if (!bine_collective_has_root(collective)) {
            first_root = 0;
        } else if (BINE_ANY_ROOT == fixed.root && size <= EVERY_ROOT_TO) {
            first_root = 0;
            roots = size;
        } else if (BINE_ANY_ROOT == fixed.root) {
            first_root = sampled_root(size, i);
        }
        for (int turn = 0; turn < roots; ++turn) {
            a_case.call.root = first_root + turn;
            if (!visit_draws(a_case, algorithm, i, visit, context)) {
                return false;
            }
        }
    }
    return true;
}
