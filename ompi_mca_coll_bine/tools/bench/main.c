/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* bine-bench: times coll/bine beside stock Open MPI. See docs/benchmarking.md. */

#include "tools/bench/allocation.h"
#include "tools/bench/datatype.h"
#include "tools/bench/job.h"
#include "tools/bench/lineup.h"
#include "tools/bench/progress.h"
#include "tools/bench/replay.h"
#include "tools/bench/report.h"
#include "tools/bench/sides.h"
#include "tools/bench/tune.h"

#include <stdlib.h>

#define EXIT_BAD_USAGE 2

static bool run_case(const bench_options_t *options, bench_function_t function,
                     const bench_lineup_t *lineup, size_t bytes, bench_report_t *report)
{
    bench_workload_t workload;
    if (!bench_workload_create(&workload, function, &options->variant, bytes)) {
        return false;
    }
    bench_result_t *results = bench_resize(NULL, lineup->field.count, sizeof(*results));
    bench_race(&workload, lineup->field.members, lineup->field.count, &options->budget, results);
    bench_progress_clear();
    for (size_t i = 0; i < lineup->field.count; ++i) {
        bench_report_add(report, &results[i]);
    }
    free(results);
    bench_workload_destroy(&workload);
    return true;
}

static bool run_cases(const bench_options_t *options, bench_report_t *report)
{
    bench_lineup_t lineups[BENCH_FUNCTION_COUNT];
    int lineup_count = options->function_count;
    size_t total = 0;
    for (int i = 0; i < lineup_count; ++i) {
        lineups[i] = bench_lineup_create(options, options->functions[i].collective);
        total += lineups[i].sizes.count;
    }

    bool going = true;
    size_t done = 0;
    for (int i = 0; i < lineup_count; ++i) {
        bench_lineup_t *lineup = &lineups[i];
        for (size_t size = 0; size < lineup->sizes.count && going; ++size) {
            size_t bytes = lineup->sizes.bytes[size];
            if (0 == bench_rank()) {
                bench_progress_show(done++, total, options->functions[i], bytes);
            }
            going = run_case(options, options->functions[i], lineup, bytes, report);
        }
        bench_lineup_destroy(lineup);
    }
    return going;
}

static bool benchmark(const bench_options_t *options)
{
    bool succeeded = false;
    bench_report_t report;
    if (bench_counters_open(options->counters.words, options->counters.count)
        && bench_report_open(&report, options->csv_path, &options->variant)) {
        bool complete = run_cases(options, &report);
        succeeded = bench_report_close(&report) && complete;
    }
    bench_counters_close();
    return succeeded;
}

static bool run(const bench_options_t *options)
{
    bool tunes = NULL != options->tune_path;
    if (NULL == options->profile_path) {
        return tunes ? bench_tune(options, NULL) : benchmark(options);
    }
    bench_mix_t mix;
    if (!bench_mix_read(&mix, options->profile_path)) {
        return false;
    }
    bool succeeded = tunes ? bench_tune(options, &mix) : bench_replay(options, &mix);
    free(mix.rows);
    return succeeded;
}

static int serve(const bench_options_t *options, bool launched)
{
    if (!bench_lineup_check_names(options)) {
        return EXIT_BAD_USAGE;
    }
    if (!launched || bench_ranks() < 2) {
        bench_complain("needs 2 ranks or more, as in `mpirun -n 2 bine-bench`");
        return EXIT_BAD_USAGE;
    }
    if (!bench_sides_open()) {
        return EXIT_FAILURE;
    }
    bench_datatypes_open();
    bench_allocation_survey();
    bool succeeded = run(options);
    bench_allocation_forget();
    bench_datatypes_close();
    bench_sides_close();
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static bool has_launcher(void)
{
    return NULL != getenv("OMPI_COMM_WORLD_RANK") || NULL != getenv("PMIX_RANK")
           || NULL != getenv("PMI_RANK") || NULL != getenv("SLURM_STEP_ID");
}

int main(int argc, char **argv)
{
    /* --help should work where MPI cannot start. In a job, start MPI so that one rank prints. */
    bool launched = has_launcher();
    if (launched) {
        const char *tune_path = bench_options_tune_path(argc, argv);
        if (NULL != tune_path) {
            bench_tune_set_rules_aside(tune_path);
        }
        MPI_Init(&argc, &argv);
    }

    bench_options_t options;
    bench_request_t request = bench_options_parse(&options, argc, argv);
    int status = BENCH_ANSWERED == request ? EXIT_SUCCESS : EXIT_BAD_USAGE;
    if (BENCH_RUN == request) {
        status = serve(&options, launched);
    }
    bench_options_free(&options);

    fflush(stdout);
    if (launched) {
        MPI_Finalize();
    }
    return status;
}
