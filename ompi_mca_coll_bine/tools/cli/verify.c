/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine verify`: runs the verifier over algorithms, sizes and cases. */

#include "tools/analysis/cases.h"
#include "tools/analysis/verify.h"
#include "tools/cli/commands.h"
#include "tools/cli/layout.h"

#include <stdlib.h>

/* What the user asked for. */
typedef struct request_t {
    unsigned collectives;
    const char *algorithm; /* or NULL for all */
    bine_fixed_t fixed;
    bine_network_t network;
    bool has_sizes;
    bool sizes[BINE_MAX_CASE_RANKS + 1];
} request_t;

/* The state while one algorithm's cases are verified. */
typedef struct sweep_t {
    const request_t *request;
    const bine_algorithm_t *algorithm;
    long passed;
    int largest_size;
    const bine_constraint_t *skipped_for;
    bine_case_t last_case;
    bine_network_t drawn; /* for the last case */
    bine_fault_t fault;
} sweep_t;

static const char *word_or_option(const bine_command_line_t *arguments, int word,
                                  bine_option_t option)
{
    if (NULL != arguments->words[word] && NULL != arguments->options[option]) {
        bine_usage_error("give '%s' or '%s', not both", arguments->words[word],
                         arguments->options[option]);
    }
    return NULL != arguments->words[word] ? arguments->words[word] : arguments->options[option];
}

static void read_request(const bine_command_line_t *arguments, request_t *request)
{
    const char *collective = word_or_option(arguments, 0, BINE_OPTION_COLLECTIVE);
    request->collectives =
        NULL == collective ? BINE_EVERY_COLLECTIVE : BINE_BIT(bine_argument_collective(collective));
    request->algorithm = word_or_option(arguments, 1, BINE_OPTION_ALGORITHM);
    if (NULL != request->algorithm) {
        bine_argument_require_algorithm(request->collectives, request->algorithm);
    }

    bine_job_layout_t layout = bine_layout_read(arguments, BINE_MAX_CASE_RANKS);
    request->network = layout.network;
    if (0 != layout.size) {
        request->sizes[layout.size] = request->has_sizes = true;
    } else if (NULL != arguments->options[BINE_OPTION_RANKS]) {
        bine_argument_numbers(arguments, BINE_OPTION_RANKS, BINE_MAX_CASE_RANKS, request->sizes);
        request->has_sizes = true;
    }
    int largest_size = BINE_MAX_CASE_RANKS;
    while (request->has_sizes && !request->sizes[largest_size]) {
        --largest_size;
    }
    request->fixed.radix = bine_argument_radix(arguments, NULL);
    request->fixed.root =
        bine_argument_number(arguments, BINE_OPTION_ROOT, 0, largest_size - 1, BINE_ANY_ROOT);
    /* A layout needs no variety of seeds. */
    request->fixed.seed = bine_argument_number(arguments, BINE_OPTION_SEED, 1, BINE_MAX_SEED,
                                               0 == layout.size ? BINE_NO_SEED : 1);
}

static bool wants_algorithm(const request_t *request, bine_collective_t collective,
                            const bine_algorithm_t *algorithm)
{
    return bine_collective_in(collective, request->collectives)
           && (NULL == request->algorithm
               || algorithm == bine_argument_algorithm(collective, request->algorithm));
}

static bool wants_size(const request_t *request, bine_collective_t collective,
                       const bine_algorithm_t *algorithm, int size)
{
    if (bine_collective_has_root(collective) && request->fixed.root >= size) {
        return false;
    }
    return request->has_sizes ? request->sizes[size]
                              : bine_cases_sweep_size(collective, algorithm, size);
}

static bool verify_case(const bine_case_t *a_case, void *context)
{
    sweep_t *sweep = context;
    sweep->last_case = *a_case;
    if (!bine_network_assign(&sweep->last_case.call, sweep->algorithm, &sweep->request->network,
                             a_case->seed, &sweep->drawn)) {
        return bine_fail_for_memory(&sweep->fault);
    }
    bine_call_t *calls = bine_case_calls(&sweep->last_case);
    if (NULL == calls) {
        return bine_fail_for_memory(&sweep->fault);
    }

    bool right = true;
    const bine_constraint_t *broken = bine_constraint_broken(sweep->algorithm, calls);
    if (NULL == broken) {
        right = bine_verify(calls, sweep->algorithm->build,
                            0 != (sweep->algorithm->tags & BINE_TAG_REPRODUCIBLE), &sweep->fault);
        sweep->passed += right;
        sweep->largest_size = calls->size;
    } else if (NULL == sweep->skipped_for) {
        sweep->skipped_for = broken;
    }
    free(calls);
    return right;
}

static void print_failure(const sweep_t *sweep)
{
    const bine_call_t *call = &sweep->last_case.call;
    fputs("FAILED on ", stdout);
    bine_case_print(&sweep->last_case, stdout);
    fputs("\n    ", stdout);
    bine_fault_print(&sweep->fault, stdout);
    bine_network_print(call, "    ", stdout);
    if (NULL == sweep->drawn.topology && !sweep->drawn.has_grid) {
        return;
    }
    printf("    repeat with: bine verify %s %s --ranks %d", bine_collective_name(call->collective),
           sweep->algorithm->name, call->size);
    if (bine_collective_has_root(call->collective)) {
        printf(" --root %d", call->root);
    }
    if (0 != call->radix) {
        printf(" --radix %d", call->radix);
    }
    printf(" --seed %d\n", sweep->last_case.seed);
}

/* Prints the algorithm's line. It stops at the first fault, which is thus on the fewest ranks. */
static bool verify_algorithm(const request_t *request, bine_collective_t collective, sweep_t *sweep)
{
    printf("%-21s %-28s ", bine_collective_name(collective), sweep->algorithm->name);
    fflush(stdout);

    for (int size = 1; size <= BINE_MAX_CASE_RANKS; ++size) {
        if (wants_size(request, collective, sweep->algorithm, size)
            && !bine_cases_visit(collective, sweep->algorithm, size, request->fixed, verify_case,
                                 sweep)) {
            print_failure(sweep);
            return false;
        }
    }
    if (0 == sweep->passed && NULL != sweep->skipped_for) {
        printf("skipped: %s\n", sweep->skipped_for->reason);
    } else {
        printf("ok  %5ld cases, up to %d ranks\n", sweep->passed, sweep->largest_size);
    }
    return true;
}

static int run_verify(const bine_command_line_t *arguments)
{
    request_t request = {0};
    read_request(arguments, &request);

    long cases = 0;
    int passed = 0;
    int failed = 0;
    for (bine_collective_t collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        for (const bine_algorithm_t *algorithm = bine_algorithm_next(collective, NULL);
             NULL != algorithm; algorithm = bine_algorithm_next(collective, algorithm)) {
            if (!wants_algorithm(&request, collective, algorithm)) {
                continue;
            }
            sweep_t sweep = {.request = &request, .algorithm = algorithm};
            bool right = verify_algorithm(&request, collective, &sweep);
            failed += !right;
            passed += right && 0 != sweep.passed;
            cases += sweep.passed;
            bine_network_free(&sweep.drawn);
        }
    }

    bine_network_free(&request.network);

    if (0 == passed + failed) {
        fflush(stdout);
        bine_usage_error("nothing was verified: no algorithm serves these calls");
    }
    printf("%d passed, %d failed, %ld cases\n", passed, failed, cases);
    return 0 == failed ? EXIT_SUCCESS : EXIT_FAILURE;
}

const bine_command_t bine_verify_command = {
    .name = "verify",
    .synopsis = "verify [COLLECTIVE [ALGORITHM]] [--ranks LIST | LAYOUT] [OPTIONS]",
    .summary = "Prove algorithms right by symbolic execution",
    .help = "  --collective NAME  the same as COLLECTIVE; default: all\n"
            "  --algorithm NAME   the same as ALGORITHM, in any collective; default: all\n"
            "  --ranks LIST       numbers of ranks, as in 6 or 1-16,100; at most 4096\n"
            "                     default: all to 128, and samples to at most 4096\n"
            "  --root R           default: all roots to 32 ranks, and samples above\n"
            "  --radix K          for algorithms with the tag 'radix'; default: many\n"
            "  --seed S           only this random hierarchy or grid; default: "
            "many\n\n" BINE_LAYOUT_HELP "\n"
            "The exit status is 0 if all pass, 1 after a failure, and 2 for bad arguments.\n",
    .max_words = 2,
    .options = BINE_LAYOUT_OPTIONS | BINE_BIT(BINE_OPTION_COLLECTIVE)
               | BINE_BIT(BINE_OPTION_ALGORITHM) | BINE_BIT(BINE_OPTION_RANKS)
               | BINE_BIT(BINE_OPTION_ROOT) | BINE_BIT(BINE_OPTION_SEED)
               | BINE_BIT(BINE_OPTION_RADIX),
    .run = run_verify,
};
