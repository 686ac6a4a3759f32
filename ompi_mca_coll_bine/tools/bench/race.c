/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A runner is a candidate or stock Open MPI, and a round is one batch of each, all with the same
 * calls and roots. Every decision here rests on times that all ranks share, so the ranks stay in
 * step without further messages.
 */

#include "tools/bench/race.h"

#include "tools/bench/allocation.h"
#include "tools/bench/batch.h"
#include "tools/bench/choices.h"
#include "tools/bench/clock.h"
#include "tools/bench/job.h"
#include "tools/bench/sides.h"

#include <math.h>
#include <stdlib.h>

/* Long enough to hide the skew of the barrier before it, short enough to fit between hiccups. */
#define BATCH_SECONDS 0.002
/* The batches of a very slow runner do not grow past this for the sake of a fast one. */
#define SLOW_BATCH_SECONDS 0.05
#define MIN_ROUNDS 5

typedef struct runner_t {
    const bench_candidate_t *candidate; /* NULL for stock */
    bench_result_t *result;
    double *seconds;        /* of each round's batch */
    bench_growth_t counted; /* over all rounds */
    bench_choices_t choices;
    bool wrong;
} runner_t;

typedef struct race_t {
    bench_workload_t *workload;
    runner_t *runners; /* stock comes first */
    size_t runner_count;
    int calls;
    int rounds;
    double start;
    double finish;
    bench_growth_t overhead; /* what the counters see of a batch of no calls */
} race_t;

static void run_round(race_t *race)
{
    bench_clock_align();
    for (size_t turn = 0; turn < race->runner_count; ++turn) {
        runner_t *runner =
            &race->runners[bench_batch_runner(turn, race->rounds, race->runner_count)];
        const bench_side_t *side = bench_sides_select(race->workload->call.collective,
                                                      &race->workload->variant, runner->candidate);
        bench_choices_resume(&runner->choices);
        bench_batch_t batch = bench_batch_run(race->workload, side, race->rounds, race->calls);
        bench_choices_pause(&runner->choices);

        runner->seconds = bench_resize(runner->seconds, (size_t) race->rounds + 1, sizeof(double));
        runner->seconds[race->rounds] = batch.last_finish - batch.first_start;
        runner->counted.sum += batch.counted.sum - race->overhead.sum;
        runner->counted.max += batch.counted.max - race->overhead.max;
        runner->wrong |= !batch.right;
        if (0 == race->rounds && 0 == turn) {
            race->start = batch.first_start;
        }
        race->finish = batch.last_finish;
    }
    ++race->rounds;
}

/* Forgets the figures so far, but not a wrong result. */
static void restart(race_t *race, int calls)
{
    race->calls = calls;
    race->rounds = 0;
    for (size_t i = 0; i < race->runner_count; ++i) {
        race->runners[i].counted = (bench_growth_t){0, 0};
    }
}

/* How many calls a batch should have, going by the last round. */
static int fitting_calls(const race_t *race)
{
    double shortest = INFINITY;
    double longest = 0;
    for (size_t i = 0; i < race->runner_count; ++i) {
        double seconds = fmax(race->runners[i].seconds[race->rounds - 1], 1e-9);
        shortest = fmin(shortest, seconds);
        longest = fmax(longest, seconds);
    }
    double growth = fmin(BATCH_SECONDS / shortest, SLOW_BATCH_SECONDS / longest);
    return (int) fmin(growth * race->calls, BENCH_MAX_CALLS);
}

static bool is_spent(const race_t *race, const bench_budget_t *budget)
{
    if (budget->batches > 0) {
        return race->rounds >= budget->batches;
    }
    bool time_is_up = race->finish - race->start >= budget->seconds * (double) race->runner_count;
    return race->rounds >= BENCH_MAX_BATCHES || (race->rounds >= MIN_ROUNDS && time_is_up);
}

static void teach(race_t *race, int lessons)
{
    bench_sides_renew();
    for (runner_t *runner = race->runners + 1; runner < race->runners + race->runner_count;
         ++runner) {
        if (BINE_AUTO == runner->candidate->number) {
            const bench_side_t *side = bench_sides_select(
                race->workload->call.collective, &race->workload->variant, runner->candidate);
            runner->wrong |= !bench_batch_teach(race->workload, side, lessons);
        }
    }
}

static void run_rounds(race_t *race, const bench_budget_t *budget)
{
    if (0 != budget->lessons) {
        teach(race, budget->lessons);
    }
    /* A first call pays for connections, plans and page faults. */
    restart(race, bench_variant_communicators(&race->workload->variant));
    run_round(race);
    if (bench_counters_in_use()) {
        race->overhead = bench_batch_run(race->workload, &(bench_side_t){0}, 0, 0).counted;
    }

    /* Grow the batch until it is long enough to time, and discard the rounds before that. */
    restart(race, budget->calls > 0 ? budget->calls : 1);
    while (!is_spent(race, budget)) {
        run_round(race);
        int calls = fitting_calls(race);
        if (0 == budget->calls && calls >= 2 * race->calls) {
            restart(race, calls);
        }
    }
}

static bench_figures_t figures_of(const race_t *race, const runner_t *runner, double *scratch)
{
    for (int round = 0; round < race->rounds; ++round) {
        scratch[round] = runner->seconds[round] / race->calls;
    }
    double calls = (double) race->rounds * race->calls;
    return (bench_figures_t){
        bench_quartiles(scratch, (size_t) race->rounds),
        {fmax(runner->counted.sum / calls, 0), fmax(runner->counted.max / calls, 0)}};
}

/* Compares round by round, so that a slow spell or an awkward root is on both sides of a ratio. */
static bench_quartiles_t speedup_of(const race_t *race, const runner_t *runner, double *scratch)
{
    for (int round = 0; round < race->rounds; ++round) {
        scratch[round] = race->runners[0].seconds[round] / runner->seconds[round];
    }
    return bench_quartiles(scratch, (size_t) race->rounds);
}

static void publish(const race_t *race)
{
    double *scratch = bench_resize(NULL, (size_t) race->rounds, sizeof(double));
    bench_figures_t stock = figures_of(race, &race->runners[0], scratch);
    bool stock_is_wrong = bench_any(race->runners[0].wrong);

    for (size_t i = 1; i < race->runner_count; ++i) {
        const runner_t *runner = &race->runners[i];
        bench_result_t *result = runner->result;
        if (bench_any(runner->wrong)) {
            result->status = BENCH_WRONG;
            result->reason =
                stock_is_wrong ? "both sides gave a wrong result" : "bine gave a wrong result";
        } else if (stock_is_wrong) {
            result->status = BENCH_WRONG;
            result->reason = "stock gave a wrong result";
        } else {
            result->batches = race->rounds;
            result->calls = race->calls;
            result->own = figures_of(race, runner, scratch);
            result->stock = stock;
            result->speedup = speedup_of(race, runner, scratch);
        }
    }
    free(scratch);
}

void bench_race(bench_workload_t *workload, const bench_candidate_t *candidates, size_t count,
                const bench_budget_t *budget, bench_result_t *results)
{
    race_t race = {.workload = workload, .runner_count = 1};
    race.runners = bench_resize(NULL, count + 1, sizeof(runner_t));
    race.runners[0] = (runner_t){.candidate = NULL};

    for (size_t i = 0; i < count; ++i) {
        const char *obstacle =
            bench_workload_obstacle(workload->function, &workload->variant, workload->bytes);
        if (NULL == obstacle) {
            obstacle = bench_allocation_obstacle(&candidates[i], workload);
        }
        results[i] = (bench_result_t){.function = workload->function,
                                      .variant = workload->variant,
                                      .bytes = workload->bytes,
                                      .candidate = candidates[i],
                                      .status = NULL == obstacle ? BENCH_OK : BENCH_SKIPPED,
                                      .reason = obstacle};
        if (NULL == obstacle) {
            race.runners[race.runner_count++] =
                (runner_t){.candidate = &candidates[i], .result = &results[i]};
        }
    }
    for (size_t i = 0; i < race.runner_count; ++i) {
        race.runners[i].choices = bench_choices_open(workload->function);
    }
    if (race.runner_count > 1) {
        run_rounds(&race, budget);
        publish(&race);
    }
    for (size_t i = 0; i < race.runner_count; ++i) {
        bench_label_t ran = bench_choices_close(&race.runners[i].choices);
        if (0 != i) {
            race.runners[i].result->ran = ran;
        }
        free(race.runners[i].seconds);
    }
    free(race.runners);
}
