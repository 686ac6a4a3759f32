/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/runner.h"

#include "mpi/case/pending.h"
#include "mpi/case/settings.h"
#include "mpi/case/trial.h"
#include "mpi/case/watchdog.h"
#include "mpi/expect.h"
#include "core/select/constraints.h"
#include "core/site/shapes.h"
#include "tools/host.h"

#define MAX_FAILURES_SHOWN 10

typedef struct score_t {
    int served;
    int skippable;
    int unfit;
} score_t;

static score_t scores[FORM_COUNT][BINE_COLLECTIVE_COUNT][BINE_NUMBER_LIMIT];
static int failures;

void runner_start(void)
{
    settings_open();
    watchdog_install();
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        settings_set_algorithm((bine_collective_t) i, BINE_FALLBACK);
    }
}

void runner_warm_up(MPI_Comm comm)
{
    settings_set_algorithm(BINE_BARRIER, BINE_AUTO);
    for (int i = 0; i < 100; ++i) {
        EXPECT(MPI_SUCCESS == MPI_Barrier(comm));
    }
    settings_set_algorithm(BINE_BARRIER, BINE_FALLBACK);
}

/* Constraints ask only whether there is a grid, so any one stands for the real one. */
static const bine_grid_t *grid_of(MPI_Comm comm)
{
    static bine_grid_t grid;
    const char *dimensions = getenv(bine_setting_variable(BINE_TOOL_SYNTAX, "cart_dims", "").text);
    bine_complaint_t complaint;
    bool is_torus = NULL != dimensions && bine_parse_torus(dimensions, &grid, &complaint)
                    && bine_grid_stride(&grid, -1) == size_of(comm);
    int kind = MPI_UNDEFINED;
    MPI_Topo_test(comm, &kind);
    return is_torus || MPI_CART == kind ? &grid : NULL;
}

/* The case as an algorithm sees it. `offsets` has room for size + 1 entries. */
static bine_call_t call_of(const case_t *c, size_t *offsets)
{
    bool reduces = bine_collective_reduces(c->collective);
    size_t units_per_element = reduces ? 1 : type_size(c->type);
    bine_call_t call = {
        .collective = c->collective,
        .rank = rank_in(c->comm),
        .size = size_of(c->comm),
        .root = bine_collective_has_root(c->collective) ? c->root : 0,
        .count = (size_t) c->count * units_per_element,
        .unit_bytes = reduces ? type_size(c->type) : 1,
        .commutative = operations[c->op].commutative,
        .segment_bytes = c->segment_bytes,
        .radix = c->radix,
        .grid = grid_of(c->comm),
    };
    if (BINE_BARRIER == c->collective) {
        call.count = 1;
        call.unit_bytes = 0;
    }
    /* No constraint asks for the lengths of edges. */
    if (bine_collective_has_offsets(c->collective) && !bine_collective_has_edges(c->collective)) {
        for (int i = 0; i < call.size; ++i) {
            int count = case_block_count(c, i, i);
            offsets[i + 1] = offsets[i] + (size_t) count * units_per_element;
        }
        call.offsets = offsets;
    }
    return call;
}

typedef struct forecast_t {
    bool unfit;
    bool skippable;
} forecast_t;

static bool has_no_data(const case_t *c, const bine_call_t *call)
{
    if (!bine_collective_has_edges(c->collective)) {
        return BINE_BARRIER != c->collective && 0 == bine_call_bytes(call);
    }
    if (case_takes_counts(c)) {
        return false;
    }
    neighbours_t own = graph_neighbours(c->graph, c->comm, call->rank);
    return 0 == call->count || 0 == own.indegree + own.outdegree;
}

static forecast_t forecast_of(const case_t *c)
{
    size_t *offsets = allocate((size_t) size_of(c->comm) + 1, sizeof(size_t));
    bine_call_t call = call_of(c, offsets);
    const bine_algorithm_t *algorithm = bine_algorithm_by_number(c->collective, c->algorithm);
    forecast_t forecast = {
        .unfit = NULL != algorithm && NULL != bine_constraint_broken(algorithm, &call),
        .skippable = 1 == call.size || has_no_data(c, &call),
    };
    free(offsets);
    return forecast;
}

bool runner_expects_refusal(const case_t *c)
{
    return forecast_of(c).unfit;
}

static int call_forced(trial_t *trial)
{
    const case_t *c = trial->c;
    settings_set_algorithm(c->collective, c->algorithm);
    settings_set_segment(c->collective, c->segment_bytes);
    if (bine_collective_has_radix(c->collective)) {
        EXPECT(MPI_SUCCESS == settings_try_radix(c->collective, c->radix));
    }
    settings_set_strict(c->strict);
    int error = trial_call(trial);
    settings_set_algorithm(c->collective, BINE_FALLBACK);
    return error;
}

static const char *judge(trial_t *trial, int error, forecast_t forecast)
{
    static char message[MPI_MAX_ERROR_STRING];
    bool must_refuse = forecast.unfit && trial->c->strict;
    if (MPI_SUCCESS == error) {
        const char *problem = trial_check(trial);
        return must_refuse && !forecast.skippable ? "a broken constraint was not refused" : problem;
    }
    if (must_refuse && MPI_ERR_UNSUPPORTED_OPERATION == error_class(error)) {
        return NULL;
    }
    int length = 0;
    MPI_Error_string(error, message, &length);
    return message;
}

void runner_run(const case_t *c)
{
    forecast_t forecast = forecast_of(c);
    const char *description = case_describe(c);
    trial_t trial;
    pending_t pending;

    watchdog_watch(description);
    trial_prepare(&trial, c);
    if (c->has_pending_traffic) {
        pending_start(&pending, c);
    }
    const char *problem = judge(&trial, call_forced(&trial), forecast);
    const char *damage = c->has_pending_traffic ? pending_finish(&pending) : NULL;
    problem = NULL != problem ? problem : damage;
    trial_free(&trial);
    watchdog_rest();

    if (NULL != problem && ++failures <= MAX_FAILURES_SHOWN) {
        fprintf(stderr, "FAILED %s: %s\n", description, problem);
    }
    score_t *score = &scores[c->form][c->collective][c->algorithm];
    int calls = FORM_PERSISTENT == c->form ? CASE_STARTS : 1;
    if (forecast.skippable) {
        score->skippable += calls;
    } else if (forecast.unfit) {
        score->unfit += calls;
    } else {
        score->served += calls;
    }
}

static void print_scores(form_t form)
{
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        for (int number = 0; number < BINE_NUMBER_LIMIT; ++number) {
            case_t c = {.collective = (bine_collective_t) i, .form = form, .algorithm = number};
            score_t score = scores[form][i][number];
            if (score.served + score.skippable + score.unfit > 0) {
                printf("ran %s %s %d %d %d\n", case_call_name(&c), case_algorithm_name(&c),
                       score.served, score.skippable, score.unfit);
            }
        }
    }
}

int runner_finish(void)
{
    for (int form = 0; form < FORM_COUNT && 0 == rank_in(MPI_COMM_WORLD); ++form) {
        print_scores((form_t) form);
    }
    settings_close();
    return 0 == failures ? EXIT_SUCCESS : EXIT_FAILURE;
}
