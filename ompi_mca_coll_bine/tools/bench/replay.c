/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A pass races every row once. The spread is that of whole passes, since the batches of one race
 * follow each other too closely to show how a machine drifts.
 */

#include "tools/bench/replay.h"

#include "tools/bench/job.h"
#include "tools/bench/progress.h"
#include "tools/bench/savings.h"
#include "tools/bench/sides.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The time of all of a row's calls, in one pass. */
typedef struct sample_t {
    double own;
    double stock;
} sample_t;

typedef struct replay_t {
    const bench_options_t *options;
    const bench_mix_t *mix;
    bench_saving_t *savings; /* by row, then the total */
    sample_t *samples;       /* likewise, then by pass */
    size_t done;
} replay_t;

static sample_t *samples_of(const replay_t *replay, size_t index)
{
    return replay->samples + index * (size_t) replay->options->passes;
}

static void run_row(replay_t *replay, size_t index, int pass)
{
    const bench_mix_row_t *row = &replay->mix->rows[index];
    bench_saving_t *saving = &replay->savings[index];
    bench_workload_t workload;
    if (!bench_workload_create(&workload, row->function, &row->variant, row->bytes)) {
        saving->status = BENCH_SKIPPED;
        saving->reason = "not enough memory";
        return;
    }
    if (0 == bench_rank()) {
        bench_progress_show(replay->done++, 0, row->function, row->bytes);
    }
    bench_candidate_t candidate = bench_auto;
    candidate.segment_bytes = bench_sides_initial_segment(row->function.collective);
    candidate.radix = bench_sides_initial_radix(row->function.collective);
    bench_result_t result;
    bench_race(&workload, &candidate, 1, &replay->options->budget, &result);
    bench_progress_clear();
    bench_workload_destroy(&workload);

    saving->status = result.status;
    saving->reason = result.reason;
    saving->ran = result.ran;
    samples_of(replay, index)[pass] = (sample_t){row->calls * result.own.seconds.median,
                                                 row->calls * result.stock.seconds.median};
}

/* Rows with the same teams follow each other, so that their communicators are made once. */
static void run_pass(replay_t *replay, int pass)
{
    const bench_mix_t *mix = replay->mix;
    bool *has_run = memset(bench_resize(NULL, mix->count, sizeof(bool)), 0, mix->count);
    for (size_t first = 0; first < mix->count; ++first) {
        if (has_run[first]) {
            continue;
        }
        for (size_t i = first; i < mix->count; ++i) {
            if (bench_teams_equal(mix->rows[i].variant.teams, mix->rows[first].variant.teams)) {
                has_run[i] = true;
                if (BENCH_OK == replay->savings[i].status) {
                    run_row(replay, i, pass);
                }
            }
        }
    }
    free(has_run);
}

static void find_figures(bench_saving_t *saving, const sample_t *samples, size_t passes)
{
    double *own = bench_resize(NULL, 4 * passes, sizeof(double));
    double *stock = own + passes;
    double *speedup = stock + passes;
    double *saved = speedup + passes;
    for (size_t pass = 0; pass < passes; ++pass) {
        own[pass] = samples[pass].own;
        stock[pass] = samples[pass].stock;
        speedup[pass] = stock[pass] / own[pass];
        saved[pass] = stock[pass] - own[pass];
    }
    saving->own = bench_quartiles(own, passes);
    saving->stock = bench_quartiles(stock, passes);
    saving->speedup = bench_quartiles(speedup, passes);
    saving->saved = bench_quartiles(saved, passes);
    free(own);
}

/* Gives a figure its value, and widens its quartiles to include that. */
static void set_value(bench_quartiles_t *figure, double value)
{
    *figure = (bench_quartiles_t){
        .median = value, .lower = fmin(figure->lower, value), .upper = fmax(figure->upper, value)};
}

/* Under noise, the medians of the four figures come from different passes, and would disagree. */
static void derive_from_times(bench_saving_t *saving, sample_t times)
{
    set_value(&saving->own, times.own);
    set_value(&saving->stock, times.stock);
    set_value(&saving->speedup, times.stock / times.own);
    set_value(&saving->saved, times.stock - times.own);
}

/* Returns the total. */
static const bench_saving_t *add_up(const replay_t *replay)
{
    size_t count = replay->mix->count;
    size_t passes = (size_t) replay->options->passes;
    bench_saving_t *total = &replay->savings[count];
    sample_t *sums = memset(samples_of(replay, count), 0, passes * sizeof(sample_t));
    sample_t medians = {0};
    bool is_wrong = false;
    *total = (bench_saving_t){.status = BENCH_SKIPPED, .reason = "no row could be replayed"};
    for (size_t i = 0; i < count; ++i) {
        bench_saving_t *saving = &replay->savings[i];
        is_wrong |= BENCH_WRONG == saving->status;
        if (BENCH_OK == saving->status) {
            find_figures(saving, samples_of(replay, i), passes);
            derive_from_times(saving, (sample_t){saving->own.median, saving->stock.median});
            medians.own += saving->own.median;
            medians.stock += saving->stock.median;
            for (size_t pass = 0; pass < passes; ++pass) {
                sums[pass].own += samples_of(replay, i)[pass].own;
                sums[pass].stock += samples_of(replay, i)[pass].stock;
            }
            total->status = BENCH_OK;
            total->calls += saving->calls;
            total->profiled_seconds += saving->profiled_seconds;
        }
    }
    if (is_wrong) {
        total->status = BENCH_WRONG;
        total->reason = "a row had a wrong result";
    } else if (BENCH_OK == total->status) {
        find_figures(total, sums, passes);
        derive_from_times(total, medians);
    }
    return total;
}

bool bench_replay(const bench_options_t *options, const bench_mix_t *mix)
{
    bench_output_t output;
    if (!bench_output_open(&output, options->csv_path)) {
        return false;
    }
    replay_t replay = {.options = options,
                       .mix = mix,
                       .savings = bench_resize(NULL, mix->count + 1, sizeof(bench_saving_t)),
                       .samples = bench_resize(NULL, (mix->count + 1) * (size_t) options->passes,
                                               sizeof(sample_t))};
    for (size_t i = 0; i < mix->count; ++i) {
        const bench_mix_row_t *row = &mix->rows[i];
        replay.savings[i] =
            (bench_saving_t){.status = bench_mix_can_run(row) ? BENCH_OK : BENCH_SKIPPED,
                             .reason = row->obstacle,
                             .calls = row->calls,
                             .profiled_seconds = row->seconds};
    }
    for (int pass = 0; pass < options->passes; ++pass) {
        run_pass(&replay, pass);
    }
    const bench_saving_t *total = add_up(&replay);
    bench_savings_print(&output, mix, replay.savings);
    bool succeeded = bench_output_close(&output)
                     && (BENCH_OK == total->status || bench_complain("%s", total->reason));
    free(replay.savings);
    free(replay.samples);
    return succeeded;
}
