/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A runner is a candidate being timed, and a round is one batch of each. Runners are compared
 * within a round, so that a slow spell or an awkward root is on both sides of each ratio.
 */

#include "tools/bench/heat.h"

#include "tools/bench/batch.h"
#include "tools/bench/clock.h"
#include "tools/bench/job.h"
#include "tools/bench/quartiles.h"
#include "tools/bench/sides.h"

#include <math.h>
#include <stdlib.h>

#define BATCH_SECONDS 0.0005
/* Batches are fitted to `auto`, and the others may take 20 times as long for a short call. */
#define MAX_CALLS 256
/* In a call this long, noise and first-call costs are small, so one sample can be trusted. */
#define SLOW_CALL_SECONDS 0.02
#define MAX_ROUNDS 41
#define FEWEST_FINAL_ROUNDS 5

typedef struct runner_t {
    bench_candidate_t candidate;
    double seconds[MAX_ROUNDS];
    double lag[MAX_ROUNDS]; /* ratios to each round's fastest, sorted */
    double median_lag;
    bool is_dropped;
} runner_t;

double bench_shared_now(void)
{
    bench_clock_align();
    double pair[2] = {bench_clock_now(), 0};
    bench_max_of_pair(pair);
    return pair[0];
}

static bool is_open(const bench_track_t *track)
{
    return BENCH_TRACK_OPEN == track->state;
}

static double time_batch(bench_track_t *track, const bench_candidate_t *candidate, int round)
{
    if (is_open(track) && track->now >= track->deadline) {
        track->state = BENCH_TRACK_OUT_OF_TIME;
    }
    if (!is_open(track)) {
        return 1;
    }
    const bine_call_t *call = &track->workload->call;
    const bench_side_t *side =
        bench_sides_select(call->collective, &track->workload->variant, candidate);
    bench_batch_t batch = bench_batch_run(track->workload, side, round, track->calls);
    track->now = batch.last_finish;
    if (bench_any(!batch.right)) {
        track->state = BENCH_TRACK_WRONG_RESULT;
        bench_complain("%s gave a wrong result for %s of %zu bytes",
                       bench_candidate_label(candidate).text,
                       bench_function_name(track->workload->function), track->workload->bytes);
    }
    return fmax(batch.last_finish - batch.first_start, 1e-9);
}

bench_track_t bench_track_open(bench_workload_t *workload, double seconds, double deadline)
{
    bench_track_t track = {.workload = workload,
                           .seconds = seconds,
                           .deadline = deadline,
                           .calls = 1,
                           .now = bench_shared_now()};
    /* Wait for two long batches in a row, since one may be long only because of a set-up. */
    for (int long_batches = 0; long_batches < 2;) {
        double taken = time_batch(&track, &bench_auto, 0);
        track.call_seconds = taken / track.calls;
        if (taken >= BATCH_SECONDS || MAX_CALLS == track.calls) {
            ++long_batches;
        } else {
            long_batches = 0;
            track.calls = (int) fmin(ceil(1.25 * BATCH_SECONDS / track.call_seconds), MAX_CALLS);
        }
    }
    return track;
}

static runner_t *line_up(const bench_field_t *field)
{
    runner_t *runners = bench_resize(NULL, field->count, sizeof(*runners));
    for (size_t i = 0; i < field->count; ++i) {
        runners[i] = (runner_t){.candidate = field->members[i]};
    }
    return runners;
}

/* Returns the shortest time. */
static double run_round(bench_track_t *track, runner_t *runners, size_t count, int round)
{
    double shortest = INFINITY;
    bench_clock_align();
    for (size_t turn = 0; turn < count; ++turn) {
        runner_t *runner = &runners[bench_batch_runner(turn, round, count)];
        if (!runner->is_dropped) {
            runner->seconds[round] = time_batch(track, &runner->candidate, round);
            shortest = fmin(shortest, runner->seconds[round]);
        }
    }
    return shortest;
}

static bool goes_on(const bench_track_t *track, double start, int rounds, int fewest_rounds)
{
    return is_open(track) && rounds < MAX_ROUNDS
           && (rounds < fewest_rounds || track->now - start < track->seconds);
}

/* Noise only ever slows a batch, so a runner is judged by its good rounds. */
static void judge(runner_t *runner, int round, double shortest, bool may_drop)
{
    runner->lag[round] = runner->seconds[round] / shortest;
    runner->median_lag = bench_quartiles(runner->lag, (size_t) round + 1).median;
    runner->is_dropped = may_drop && bine_race_drops(runner->lag[round / 4], round + 1);
}

static int compare_runners(const void *a, const void *b)
{
    const runner_t *left = a;
    const runner_t *right = b;
    if (left->is_dropped != right->is_dropped) {
        return left->is_dropped - right->is_dropped;
    }
    return (left->median_lag > right->median_lag) - (left->median_lag < right->median_lag);
}

void bench_heat(bench_track_t *track, bench_field_t *field, size_t keep)
{
    runner_t *runners = line_up(field);
    double start = track->now;
    size_t running = field->count;
    bool is_slow = track->call_seconds >= SLOW_CALL_SECONDS;
    for (int round = 0; running > 1 && goes_on(track, start, round, is_slow ? 2 : 3); ++round) {
        double shortest = run_round(track, runners, field->count, round);
        for (size_t i = 0; i < field->count; ++i) {
            if (!runners[i].is_dropped) {
                judge(&runners[i], round, shortest, is_slow || round > 0);
                running -= runners[i].is_dropped;
            }
        }
    }
    qsort(runners, field->count, sizeof(*runners), compare_runners);
    field->count = field->count < keep ? field->count : keep;
    for (size_t i = 0; i < field->count; ++i) {
        field->members[i] = runners[i].candidate;
    }
    free(runners);
}

static bench_lead_t lead_of(const runner_t *runner, const runner_t *first, int rounds)
{
    double ratios[MAX_ROUNDS];
    for (int round = 0; round < rounds; ++round) {
        ratios[round] = first->seconds[round] / runner->seconds[round];
    }
    bench_quartiles_t speedup = bench_quartiles(ratios, (size_t) rounds);
    /* The notch of a box plot: about the 95% confidence interval of a median. */
    double noise = 1.58 * (speedup.upper - speedup.lower) / sqrt(rounds);
    return (bench_lead_t){speedup.median, speedup.median - 1 > fmax(noise, BINE_LEAST_GAIN)};
}

void bench_final(bench_track_t *track, const bench_field_t *finalists, bench_lead_t *leads)
{
    runner_t *runners = line_up(finalists);
    double start = track->now;
    int rounds = 0;
    while (goes_on(track, start, rounds, FEWEST_FINAL_ROUNDS)) {
        run_round(track, runners, finalists->count, rounds++);
    }
    for (size_t i = 0; i < finalists->count && is_open(track); ++i) {
        leads[i] = lead_of(&runners[i], &runners[0], rounds);
    }
    free(runners);
}
