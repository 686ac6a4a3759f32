/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/batch.h"

#include "tools/bench/clock.h"
#include "tools/bench/invoke.h"
#include "tools/bench/job.h"

#include <math.h>

static int greatest_common_divisor(int a, int b)
{
    while (0 != b) {
        int remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

/* The first stride from `least` on that visits every position on a circle. */
static int full_stride(int least, int positions)
{
    while (1 != greatest_common_divisor(positions, least)) {
        ++least;
    }
    return least % positions;
}

size_t bench_batch_runner(size_t turn, int round, size_t runners)
{
    int stride = full_stride(1 + round % (int) runners, (int) runners);
    return (turn * (size_t) stride + (size_t) round) % runners;
}

/* Walks round a circle by a stride near the golden section, and visits all before any twice. */
typedef struct walk_t {
    int position;
    int stride;
    int positions;
} walk_t;

static walk_t walk_from(long long steps, int positions)
{
    int stride = full_stride((int) (positions * 0.382) + 1, positions);
    return (walk_t){(int) (steps % positions * stride % positions), stride, positions};
}

static inline int take_step(walk_t *walk)
{
    int position = walk->position;
    walk->position +=
        position < walk->positions - walk->stride ? walk->stride : walk->stride - walk->positions;
    return position;
}

/*
 * With a fixed root, or one that moves to its neighbour, rooted calls overlap like a pipeline and
 * seem faster than they are. A walk spreads even the first few roots over the whole job. It also
 * makes changing counts repeat as seldom as possible.
 */
typedef struct sequence_t {
    walk_t roots;
    walk_t counts;
    walk_t turns; /* of the communicators */
    int last_root;
    bool was_a_root;
    bool right;
} sequence_t;

static sequence_t sequence_from(const bench_workload_t *workload, long long call)
{
    return (sequence_t){.roots = walk_from(call, workload->call.size),
                        .counts = walk_from(call, workload->full_count - workload->least_count + 1),
                        .turns = walk_from(call, bench_variant_communicators(&workload->variant)),
                        .right = true};
}

static inline void run_calls(bench_workload_t *workload, const MPI_Comm *comms, int calls,
                             bool rewrites, sequence_t *sequence)
{
    int rank = workload->call.rank;
    for (int call = 0; call < calls; ++call) {
        int root = take_step(&sequence->roots);
        int turn = take_step(&sequence->turns);
        if (sequence->counts.positions > 1) {
            bench_workload_set_count(workload, workload->full_count - take_step(&sequence->counts));
        }
        if (rewrites) {
            bench_workload_rewrite(workload, root);
        }
        bench_invoke(workload, comms[turn], turn, root);
        if (rewrites) {
            sequence->right &= bench_workload_is_right(workload, root, rank == root);
        }
        sequence->was_a_root |= rank == root;
        sequence->last_root = root;
    }
}

static void run_on_duplicates(bench_workload_t *workload, const bench_side_t *side, int duplicates,
                              sequence_t *sequence)
{
    const bench_variant_t *variant = &workload->variant;
    for (int i = 0; i < duplicates; ++i) {
        MPI_Comm comm;
        MPI_Comm_dup_with_info(side->comms[0], side->preference, &comm);
        run_calls(workload, &comm, variant->fresh_calls, variant->rewrites, sequence);
        bench_free_requests(workload);
        MPI_Comm_free(&comm);
    }
}

static void reset(bench_workload_t *workload, const sequence_t *sequence)
{
    bench_workload_set_count(workload, workload->full_count);
    bench_workload_reset(workload, sequence->roots.position);
}

/* A request's first start may fault its scratch in, which a program pays only once. */
static void make_requests(bench_workload_t *workload, const bench_side_t *side, sequence_t sequence,
                          int calls)
{
    int roots = bine_collective_has_root(workload->function.collective) ? workload->call.size : 1;
    long long requests = (long long) roots * sequence.turns.positions;
    reset(workload, &sequence);
    run_calls(workload, side->comms, calls < requests ? calls : (int) requests, false, &sequence);
    /* Let this traffic end before the counters are read. */
    bench_barrier();
}

/* Calls in place or with changing counts leave no known result, so the check makes one more. */
static bool checks_by_call(const bench_workload_t *workload)
{
    return !workload->variant.rewrites
           && (workload->variant.in_place || workload->least_count != workload->full_count);
}

/* Keeps the traffic of the check's extra call out of the counters. */
static void fence_check(const bench_workload_t *workload)
{
    if (bench_counters_in_use() && checks_by_call(workload)) {
        bench_barrier();
    }
}

static bool check(bench_workload_t *workload, const bench_side_t *side, sequence_t *sequence)
{
    if (checks_by_call(workload)) {
        run_calls(workload, side->comms, 1, true, sequence);
    } else if (!workload->variant.rewrites) {
        return bench_workload_is_right(workload, sequence->last_root, sequence->was_a_root);
    }
    return sequence->right;
}

bench_batch_t bench_batch_run(bench_workload_t *workload, const bench_side_t *side, int round,
                              int calls)
{
    const bench_variant_t *variant = &workload->variant;
    bool is_fresh = 0 != variant->fresh_calls;
    sequence_t sequence =
        sequence_from(workload, (long long) round * calls * (is_fresh ? variant->fresh_calls : 1));
    calls = workload->is_idle ? 0 : calls;

    if (BINE_PERSISTENT == workload->function.form && !is_fresh) {
        make_requests(workload, side, sequence, calls);
    }
    reset(workload, &sequence);
    bench_counters_advance();
    bench_barrier();

    double start = bench_clock_now();
    if (is_fresh) {
        run_on_duplicates(workload, side, calls, &sequence);
    } else {
        run_calls(workload, side->comms, calls, variant->rewrites, &sequence);
    }
    double span[2] = {-start, bench_clock_now()};
    if (workload->is_idle) {
        span[0] = span[1] = -INFINITY;
    }

    /* This is a barrier too: a rank that checked at once would take a core from the slower ones. */
    bench_max_of_pair(span);
    bench_batch_t batch = {.first_start = -span[0], .last_finish = span[1]};
    batch.counted = bench_counters_advance();
    fence_check(workload);
    batch.right = 0 == calls || check(workload, side, &sequence);
    fence_check(workload);
    bench_free_requests(workload);
    return batch;
}

bool bench_batch_teach(bench_workload_t *workload, const bench_side_t *side, int calls)
{
    bine_form_t form = workload->function.form;
    bool synchronises = bine_collective_in(workload->function.collective,
                                           BINE_SYNCHRONISING | BINE_SYNCHRONISING_IF_FULL);
    sequence_t sequence = sequence_from(workload, 0);
    workload->function.form = BINE_BLOCKING;
    reset(workload, &sequence);
    for (int call = 0; call < calls && !workload->is_idle; ++call) {
        MPI_Comm comm = side->comms[sequence.turns.position];
        run_calls(workload, side->comms, 1, workload->variant.rewrites, &sequence);
        if (!synchronises) {
            MPI_Barrier(comm);
        }
    }
    workload->function.form = form;
    return sequence.right;
}
