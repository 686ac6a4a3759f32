/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/savings.h"

#include "tools/bench/allocation.h"
#include "tools/bench/csv.h"
#include "tools/bench/job.h"
#include "tools/bench/table.h"

#include <math.h>

static void print_figures(const bench_saving_t *saving)
{
    printf(" %10.*f", saving->calls < 10 && saving->calls != floor(saving->calls), saving->calls);
    if (BENCH_OK != saving->status) {
        printf("  %s: %s", BENCH_SKIPPED == saving->status ? "not replayed" : "WRONG",
               saving->reason);
        return;
    }
    char quartiles[64];
    snprintf(quartiles, sizeof(quartiles), "%.2f-%.2f", saving->speedup.lower,
             saving->speedup.upper);
    printf(" %10.3f %10.3f %10.3f %9.2f  %-11s %s", 1e3 * saving->stock.median,
           1e3 * saving->own.median, 1e3 * saving->saved.median, saving->speedup.median, quartiles,
           saving->ran.text);
}

/* What the replay means for the profiled job. */
typedef struct estimate_t {
    double saved;
    double run_on_stock;
    bool is_limited;
} estimate_t;

/* A change of sides cannot take more time out of the job than the calls had in the profile. */
static estimate_t estimate(const bench_mix_t *mix, const bench_saving_t *savings)
{
    estimate_t job = {.run_on_stock = mix->run_seconds};
    for (size_t i = 0; i < mix->count; ++i) {
        const bench_mix_row_t *row = &mix->rows[i];
        double replayed = BENCH_OK == savings[i].status ? savings[i].saved.median : 0;
        double saved =
            row->ran_on_stock ? fmin(replayed, row->seconds) : fmax(replayed, -row->seconds);
        job.saved += saved;
        job.run_on_stock += row->ran_on_stock ? 0 : saved;
        job.is_limited |= saved != replayed;
    }
    return job;
}

static void print_verdict(const bench_mix_t *mix, const bench_saving_t *savings)
{
    const bench_saving_t *total = &savings[mix->count];
    size_t left_out = 0;
    double seconds = 0;
    for (size_t i = 0; i < mix->count; ++i) {
        left_out += BENCH_OK != savings[i].status;
        seconds += savings[i].profiled_seconds;
    }
    estimate_t job = estimate(mix, savings);
    printf("\nBeside stock, bine would %s the job %.3g s", job.saved < 0 ? "cost" : "save",
           fabs(job.saved));
    /* The times of threads add up, and may exceed that of the run. */
    if (job.run_on_stock > fmax(job.saved, 0)) {
        printf(", or %.3g%% of the %.3g s that it takes on stock",
               100 * fabs(job.saved) / job.run_on_stock, job.run_on_stock);
    }
    puts(".");
    if (job.is_limited) {
        puts("Some calls took longer here than in the profile, so they count only with their time "
             "there.");
    }
    printf("The quartiles of the replay's saving are %.3g s and %.3g s%s.\n", total->saved.lower,
           total->saved.upper,
           total->saved.lower < 0 && total->saved.upper > 0 ? ", so it is within the noise" : "");
    if (0 != left_out) {
        printf("Not replayed: %zu of %zu rows, with %.1f%% of the profile's time in collectives.\n",
               left_out, mix->count,
               seconds > 0 ? 100 * fmax(1 - total->profiled_seconds / seconds, 0) : 0);
    }
}

static void print_table(const bench_mix_t *mix, const bench_saving_t *savings)
{
    int nodes = bench_allocation_nodes();
    printf("bine-bench %s: a replay on %d ranks on %d node%s, with each call's writing and "
           "reading\n\n",
           BINE_VERSION, bench_ranks(), nodes, 1 == nodes ? "" : "s");
    printf("%-25s %6s %10s %10s %10s %10s %10s %9s  %-11s %s\n", "collective", "ranks", "bytes",
           "calls", "stock ms", "bine ms", "saved ms", "speed-up", "quartiles", "ran");
    for (size_t i = 0; i < mix->count; ++i) {
        const bench_mix_row_t *row = &mix->rows[i];
        printf("%-25s %6d %10zu", row->name, row->ranks, row->mean_bytes);
        print_figures(&savings[i]);
        if (BENCH_OK == savings[i].status) {
            bench_variant_t shown = row->variant;
            shown.datatype = BENCH_DOUBLE == shown.datatype && BENCH_SUM == shown.op
                                 ? BENCH_UINT32 /* too plain to mention */
                                 : shown.datatype;
            bench_table_variant(&shown);
        }
        putchar('\n');
    }
    printf("%-25s %6s %10s", "total", "", "");
    print_figures(&savings[mix->count]);
    putchar('\n');
    if (BENCH_OK == savings[mix->count].status) {
        print_verdict(mix, savings);
    }
}

static void write_case(FILE *file, const bench_mix_row_t *row)
{
    if (NULL == row) {
        fputs("total,,,,,,,,", file);
        return;
    }
    const bench_variant_t *variant = &row->variant;
    fprintf(file, "%s,%d,%zu,", row->name, row->ranks, row->mean_bytes);
    if (!bench_mix_can_run(row)) {
        fputs(",,,,,", file);
        return;
    }
    fprintf(file, "%zu,%s,%s,%d,%d,%d", row->bytes, bench_datatype_names[variant->datatype],
            bine_collective_reduces(row->function.collective) ? bench_op_names[variant->op] : "",
            variant->in_place, 0 != variant->count_spread, bench_variant_communicators(variant));
}

static void write_csv(FILE *file, const bench_mix_t *mix, const bench_saving_t *savings)
{
    fputs("replay_format,version,job_ranks,job_nodes,run_seconds,collective,ranks,mean_bytes,bytes,"
          "datatype,op,in_place,changing_counts,communicators,calls,profiled_seconds,status,reason,"
          "ran,seconds,seconds_q1,seconds_q3,stock_seconds,stock_seconds_q1,stock_seconds_q3,"
          "speedup,speedup_q1,speedup_q3,saved_seconds,saved_seconds_q1,saved_seconds_q3\n",
          file);
    for (size_t i = 0; i <= mix->count; ++i) {
        const bench_saving_t *saving = &savings[i];
        bool is_timed = BENCH_OK == saving->status;
        fprintf(file, "%d,%s,%d,%d,%.6g,", BENCH_REPLAY_FORMAT, BINE_VERSION, bench_ranks(),
                bench_allocation_nodes(), mix->run_seconds);
        write_case(file, i < mix->count ? &mix->rows[i] : NULL);
        fprintf(file, ",%.12g,%.6g,%s,\"%s\",%s", saving->calls, saving->profiled_seconds,
                bench_csv_status(saving->status), is_timed ? "" : saving->reason, saving->ran.text);
        bench_csv_quartiles(file, is_timed, saving->own);
        bench_csv_quartiles(file, is_timed, saving->stock);
        bench_csv_quartiles(file, is_timed, saving->speedup);
        bench_csv_quartiles(file, is_timed, saving->saved);
        fputc('\n', file);
    }
}

void bench_savings_print(const bench_output_t *output, const bench_mix_t *mix,
                         const bench_saving_t *savings)
{
    if (output->has_table) {
        print_table(mix, savings);
    }
    if (NULL != output->csv) {
        write_csv(output->csv, mix, savings);
    }
}
