/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/options.h"

#include "tools/bench/job.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DEFAULT_SIZES "8,1k,64k,1m"
#define DEFAULT_SECONDS 0.1

static const char usage[] =
    "Usage: mpirun -n RANKS bine-bench [OPTION]...\n"
    "Time coll/bine beside stock Open MPI in the same processes, and check the results.\n"
    "\n"
    "  --collectives LIST    such as allreduce,bcast (default: all)\n"
    "  --algorithms LIST     auto, fallback, names from `bine list`, or all (default: auto)\n"
    "  --sizes LIST          bytes of the whole vector: 8,64k,1m, or a range by factors of 2\n"
    "                        such as 8:16m, or by others, 8:16m:8 (default: " DEFAULT_SIZES ")\n"
    "  --segment-sizes LIST  run every algorithm with each of these; 0 is its own choice\n"
    "  --time SECONDS        for each algorithm at each size, in at least 5 batches\n"
    "                        (default: 0.1)\n"
    "  --batches N           exactly N batches instead\n"
    "  --calls N             calls in a batch (default: enough for about 2 ms)\n"
    "  --counters FILES      files such as /sys/class/net/eth0/statistics/tx_bytes, which\n"
    "                        rank 0 reads between batches; the CSV has their growth per call\n"
    "  --csv FILE            also write CSV; with -, print it instead of the table\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 on success, 1 on a wrong result or other failure, 2 on bad usage.\n";

static const struct option known_options[] = {
    {"collectives", required_argument, NULL, 'c'}, {"algorithms", required_argument, NULL, 'a'},
    {"sizes", required_argument, NULL, 's'},       {"segment-sizes", required_argument, NULL, 'g'},
    {"time", required_argument, NULL, 't'},        {"batches", required_argument, NULL, 'b'},
    {"calls", required_argument, NULL, 'n'},       {"counters", required_argument, NULL, 'k'},
    {"csv", required_argument, NULL, 'o'},         {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},           {NULL, 0, NULL, 0},
};

/* Cuts the list up in place. */
static void split(bench_words_t *words, char *list)
{
    for (words->count = 0; NULL != list; ++words->count) {
        words->words = bench_resize(words->words, words->count + 1, sizeof(char *));
        words->words[words->count] = strsep(&list, ",");
    }
}

static void add_collective(bench_options_t *options, bine_collective_t collective)
{
    for (int i = 0; i < options->collective_count; ++i) {
        if (options->collectives[i] == collective) {
            return;
        }
    }
    options->collectives[options->collective_count++] = collective;
}

static void add_all_collectives(bench_options_t *options)
{
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        add_collective(options, (bine_collective_t) i);
    }
}

static bool refuse_collective(const char *name)
{
    char valid[512] = "all";
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        size_t used = strlen(valid);
        snprintf(valid + used, sizeof(valid) - used, ", %s",
                 bine_collective_name((bine_collective_t) i));
    }
    return bench_complain("unknown collective '%s'. Valid names: %s", name, valid);
}

static bool parse_collectives(bench_options_t *options, char *list)
{
    options->collective_count = 0;
    while (NULL != list) {
        const char *name = strsep(&list, ",");
        bine_collective_t collective;
        if (0 == strcasecmp(name, "all")) {
            add_all_collectives(options);
        } else if (bine_collective_parse(name, &collective)) {
            add_collective(options, collective);
        } else {
            return refuse_collective(name);
        }
    }
    return true;
}

static bool parse_sizes(bench_sizes_t *sizes, const char *option, char *list)
{
    sizes->count = 0;
    while (NULL != list) {
        const char *item = strsep(&list, ",");
        const char *problem = bench_sizes_parse(sizes, item);
        if (NULL != problem) {
            return bench_complain("%s '%s': %s", option, item, problem);
        }
    }
    return true;
}

static bool parse_count(int *count, const char *option, const char *text, int limit)
{
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if ('\0' != *end || value < 1 || value > limit) {
        return bench_complain("%s '%s': expected a whole number from 1 to %d", option, text, limit);
    }
    *count = (int) value;
    return true;
}

static bool parse_seconds(bench_budget_t *budget, const char *text)
{
    char *end = NULL;
    budget->seconds = strtod(text, &end);
    budget->batches = 0;
    return ('\0' == *end && isfinite(budget->seconds) && budget->seconds > 0)
           || bench_complain("--time '%s': expected a positive number of seconds", text);
}

static bool apply(bench_options_t *options, int key, char *value, const char *word)
{
    switch (key) {
    case 'c':
        return parse_collectives(options, value);
    case 'a':
        split(&options->algorithms, value);
        return true;
    case 's':
        return parse_sizes(&options->sizes, "--sizes", value);
    case 'g':
        return parse_sizes(&options->segment_sizes, "--segment-sizes", value);
    case 't':
        return parse_seconds(&options->budget, value);
    case 'b':
        return parse_count(&options->budget.batches, "--batches", value, BENCH_MAX_BATCHES);
    case 'n':
        return parse_count(&options->budget.calls, "--calls", value, BENCH_MAX_CALLS);
    case 'k':
        split(&options->counters, value);
        return true;
    case 'o':
        options->csv_path = value;
        return true;
    case ':':
        return bench_complain("%s needs a value", word);
    default:
        return bench_complain("unknown option '%s'; see --help", word);
    }
}

static void set_defaults(bench_options_t *options)
{
    static char algorithms[] = "auto";
    char sizes[] = DEFAULT_SIZES;
    *options = (bench_options_t){.budget.seconds = DEFAULT_SECONDS};
    add_all_collectives(options);
    split(&options->algorithms, algorithms);
    parse_sizes(&options->sizes, "--sizes", sizes);
}

bench_request_t bench_options_parse(bench_options_t *options, int argc, char **argv)
{
    set_defaults(options);
    while (optind < argc) {
        const char *word = argv[optind];
        int key = getopt_long(argc, argv, "+:h", known_options, NULL);
        if (-1 == key) {
            bench_complain("unexpected argument '%s'; see --help", word);
            return BENCH_BAD_USAGE;
        }
        if ('h' == key || 'v' == key) {
            if (0 == bench_rank()) {
                fputs('h' == key ? usage : "bine-bench " BINE_VERSION "\n", stdout);
            }
            return BENCH_ANSWERED;
        }
        if (!apply(options, key, optarg, word)) {
            return BENCH_BAD_USAGE;
        }
    }
    return BENCH_RUN;
}

void bench_options_free(bench_options_t *options)
{
    free(options->algorithms.words);
    free(options->counters.words);
    free(options->sizes.bytes);
    free(options->segment_sizes.bytes);
}
