/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/options.h"

#include "core/select/parse.h"
#include "tools/bench/job.h"
#include "tools/host.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DEFAULT_SIZES "8,1k,64k,1m"
#define DEFAULT_SECONDS 0.1
#define USE_OF_RULES BINE_USE_OF_RULES("FILE")
#define TUNE_SIZES "16:16m:4"
#define TUNE_SEGMENT_SIZES "2k:2m:4"
#define TUNE_RADICES "2,4,8,16"
#define TUNE_SECONDS 120
#define REPLAY_SECONDS 0.01
#define REPLAY_PASSES 5
#define MOST_PASSES 1000

static const char usage[] =
    "Usage: mpirun -n RANKS bine-bench [OPTION]...\n"
    "Time coll/bine beside " BINE_STOCK " in the same processes, and check the results.\n"
    "\n"
    "  --collectives LIST    such as allreduce,ibcast,reduce_init (default: all, the blocking "
    "ones)\n"
    "  --forms LIST          run each of them in these forms: blocking, nonblocking, persistent\n"
    "                        or all\n"
    "  --rewrite             write the input before every call and read the result after it,\n"
    "                        as programs do; both sides' times include that work\n"
    "  --algorithms LIST     auto, fallback, names from `bine list`, or all (default: auto)\n"
    "  --sizes LIST          bytes of the whole vector: 8,64k,1m, or a range by factors of 2\n"
    "                        such as 8:16m, by others, 8:16m:8, or with four lengths an octave,\n"
    "                        8:16m/4 (default: " DEFAULT_SIZES ")\n"
    "  --datatype NAME       uint32 (default) or double; non-contiguous: vector, strided,\n"
    "                        double_int or struct\n"
    "  --op NAME             sum, max, maxloc, user or noncommutative (default: the first of\n"
    "                        these that MPI allows on the datatype)\n"
    "  --in-place            pass MPI_IN_PLACE\n"
    "  --changing-counts     give every call another count, from the octave below the size\n"
    "  --fresh N             time a duplicate of the communicator, N calls on it, and its free\n"
    "  --communicators N     call on N communicators in turn\n"
    "  --segment-sizes LIST  run every algorithm with each of these; 0 is its own choice\n"
    "  --radix LIST          likewise, for the algorithms that have a radix\n"
    "  --time SECONDS        for each algorithm at each size, in at least 5 batches\n"
    "                        (default: 0.1)\n"
    "  --batches N           exactly N batches instead\n"
    "  --calls N             calls in a batch (default: enough for about 2 ms)\n"
    "  --learn N             before each case, let auto learn from N calls on a new communicator;\n"
    "                        a barrier follows each call that does not synchronise the ranks\n"
    "  --counters FILES      files such as /sys/class/net/eth0/statistics/tx_bytes, which\n"
    "                        rank 0 reads between batches; the CSV has their growth per call\n"
    "  --csv FILE            also write CSV; with -, print it instead of the table\n"
    "  --help, --version\n"
    "\n"
    "  --replay PROFILE      instead, time the calls of a file from coll_bine_profile_file, with\n"
    "                        buffers rewritten, and say what its job would save. It takes --csv,\n"
    "                        --time (default: 0.01), --batches and --calls, or --tune\n"
    "  --passes N            over all of the profile; they give the spread (default: 5)\n"
    "\n"
    "  --tune=FILE           instead, write rules for `" USE_OF_RULES "` that name what beats\n"
    "                        auto here, other than fallback and the arrival algorithms. Defaults:\n"
    "                        --algorithms all --sizes " TUNE_SIZES
    " --segment-sizes " TUNE_SEGMENT_SIZES "\n"
    "                        --radix " TUNE_RADICES "\n"
    "  --budget SECONDS      for all of the tuning (default: 120)\n"
    "\n"
    "Exit status: 0 on success, 1 on a wrong result or other failure, 2 on bad usage.\n";

#define SHORT_OPTIONS "+:h"
/* The options that say what is called. */
#define CASE_KEYS "cfsypixem"

static const struct option known_options[] = {
    {"collectives", required_argument, NULL, 'c'},
    {"forms", required_argument, NULL, 'f'},
    {"rewrite", no_argument, NULL, 'w'},
    {"datatype", required_argument, NULL, 'y'},
    {"op", required_argument, NULL, 'p'},
    {"in-place", no_argument, NULL, 'i'},
    {"changing-counts", no_argument, NULL, 'x'},
    {"fresh", required_argument, NULL, 'e'},
    {"communicators", required_argument, NULL, 'm'},
    {"algorithms", required_argument, NULL, 'a'},
    {"sizes", required_argument, NULL, 's'},
    {"segment-sizes", required_argument, NULL, 'g'},
    {"time", required_argument, NULL, 't'},
    {"batches", required_argument, NULL, 'b'},
    {"calls", required_argument, NULL, 'n'},
    {"learn", required_argument, NULL, 'z'},
    {"counters", required_argument, NULL, 'k'},
    {"csv", required_argument, NULL, 'o'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {"radix", required_argument, NULL, 'r'},
    {"tune", required_argument, NULL, 'u'},
    {"replay", required_argument, NULL, 'l'},
    {"passes", required_argument, NULL, 'q'},
    {"budget", required_argument, NULL, 'd'},
    {NULL, 0, NULL, 0},
};

/* Cuts the list up in place. */
static void split(bench_words_t *words, char *list)
{
    for (words->count = 0; NULL != list; ++words->count) {
        words->words = bench_resize(words->words, words->count + 1, sizeof(char *));
        words->words[words->count] = strsep(&list, ",");
    }
}

static void add_function(bench_options_t *options, bench_function_t function)
{
    for (int i = 0; i < options->function_count; ++i) {
        if (bench_function_equals(options->functions[i], function)) {
            return;
        }
    }
    options->functions[options->function_count++] = function;
}

static void add_all_collectives(bench_options_t *options)
{
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        add_function(options, (bench_function_t){(bine_collective_t) i, BINE_BLOCKING});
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
    return bench_complain(
        "unknown collective '%s'. Valid names: %s, and their forms, such as ibcast and bcast_init",
        name, valid);
}

static bool parse_collectives(bench_options_t *options, char *list)
{
    options->function_count = 0;
    while (NULL != list) {
        const char *name = strsep(&list, ",");
        bench_function_t function;
        if (0 == strcasecmp(name, "all")) {
            add_all_collectives(options);
        } else if (bine_form_parse(name, &function.collective, &function.form)) {
            add_function(options, function);
        } else {
            return refuse_collective(name);
        }
    }
    return true;
}

static bool parse_forms(unsigned *forms, char *list)
{
    static const char *const names[BINE_FORM_COUNT] = {"blocking", "nonblocking", "persistent"};
    *forms = 0;
    while (NULL != list) {
        const char *name = strsep(&list, ",");
        unsigned named = 0;
        for (int form = 0; form < BINE_FORM_COUNT; ++form) {
            if (0 == strcasecmp(name, names[form]) || 0 == strcasecmp(name, "all")) {
                named |= 1U << form;
            }
        }
        if (0 == named) {
            return bench_complain(
                "unknown form '%s'. Valid names: all, blocking, nonblocking, persistent", name);
        }
        *forms |= named;
    }
    return true;
}

static bool apply_forms(bench_options_t *options)
{
    if (0 == options->forms) {
        return true;
    }
    const bench_options_t given = *options;
    options->function_count = 0;
    for (int i = 0; i < given.function_count; ++i) {
        bench_function_t function = given.functions[i];
        if (BINE_BLOCKING != function.form) {
            return bench_complain("%s names a form already; with --forms, write %s",
                                  bench_function_name(function),
                                  bine_collective_name(function.collective));
        }
        for (int form = 0; form < BINE_FORM_COUNT; ++form) {
            if (0 != (given.forms & 1U << form)) {
                add_function(options, (bench_function_t){function.collective, (bine_form_t) form});
            }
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
    return (bine_parse_int(text, count) && *count >= 1 && *count <= limit)
           || bench_complain("%s '%s': expected a whole number from 1 to %d", option, text, limit);
}

static bool parse_radices(bench_sizes_t *radices, char *list)
{
    radices->count = 0;
    while (NULL != list) {
        const char *item = strsep(&list, ",");
        int radix = 0;
        if (!bine_parse_int(item, &radix) || radix < 0 || 1 == radix || radix > BINE_MAX_RADIX) {
            return bench_complain("--radix '%s': expected 0, or a number from 2 to %d", item,
                                  BINE_MAX_RADIX);
        }
        bench_sizes_add(radices, (size_t) radix);
    }
    return true;
}

static bool parse_seconds(double *seconds, const char *option, const char *text)
{
    char *end = NULL;
    *seconds = strtod(text, &end);
    return ('\0' == *end && isfinite(*seconds) && *seconds > 0)
           || bench_complain("%s '%s': expected a positive number of seconds", option, text);
}

static bool parse_name(int *index, const char *option, const char *text, const char *const *names,
                       int count)
{
    char valid[256] = "";
    for (int i = 0; i < count; ++i) {
        if (0 == strcasecmp(text, names[i])) {
            *index = i;
            return true;
        }
        size_t used = strlen(valid);
        snprintf(valid + used, sizeof(valid) - used, "%s%s", 0 == i ? "" : ", ", names[i]);
    }
    return bench_complain("unknown %s '%s'. Valid names: %s", option, text, valid);
}

static bool apply_to_variant(bench_options_t *options, int key, const char *value, const char *word)
{
    bench_variant_t *variant = &options->variant;
    int index = 0;
    bool is_known = true;
    switch (key) {
    case 'w':
        variant->rewrites = true;
        return true;
    case 'y':
        is_known =
            parse_name(&index, "datatype", value, bench_datatype_names, BENCH_DATATYPE_COUNT);
        variant->datatype = (bench_datatype_t) index;
        return is_known;
    case 'p':
        options->names_op = parse_name(&index, "op", value, bench_op_names, BENCH_OP_COUNT);
        variant->op = (bench_op_t) index;
        return options->names_op;
    case 'i':
        variant->in_place = true;
        return true;
    case 'x':
        variant->count_spread = 0.5;
        return true;
    case 'e':
        return parse_count(&variant->fresh_calls, "--fresh", value, BENCH_MAX_CALLS);
    case 'm':
        return parse_count(&variant->communicators, "--communicators", value,
                           BENCH_MAX_COMMUNICATORS);
    default:
        return bench_complain("unknown option '%s'; see --help", word);
    }
}

static bool complete_variant(bench_options_t *options)
{
    bench_variant_t *variant = &options->variant;
    if (!options->names_op) {
        variant->op = bench_usual_op(variant->datatype);
    }
    if (!bench_op_fits(variant->op, variant->datatype)) {
        return bench_complain("MPI does not define --op %s on --datatype %s; it takes %s",
                              bench_op_names[variant->op], bench_datatype_names[variant->datatype],
                              BENCH_MAXLOC == variant->op ? "double_int" : "uint32 or double");
    }
    return 0 == variant->fresh_calls || 0 == variant->communicators
           || bench_complain("choose one of --fresh and --communicators");
}

static bool apply(bench_options_t *options, int key, char *value, const char *word)
{
    switch (key) {
    case 'c':
        return parse_collectives(options, value);
    case 'f':
        return parse_forms(&options->forms, value);
    case 'a':
        split(&options->algorithms, value);
        return true;
    case 's':
        return parse_sizes(&options->sizes, "--sizes", value);
    case 'g':
        return parse_sizes(&options->segment_sizes, "--segment-sizes", value);
    case 't':
        options->budget.batches = 0;
        return parse_seconds(&options->budget.seconds, "--time", value);
    case 'r':
        return parse_radices(&options->radices, value);
    case 'u':
        options->tune_path = value;
        return true;
    case 'l':
        options->profile_path = value;
        return true;
    case 'q':
        return parse_count(&options->passes, "--passes", value, MOST_PASSES);
    case 'd':
        return parse_seconds(&options->tune_seconds, "--budget", value);
    case 'b':
        return parse_count(&options->budget.batches, "--batches", value, BENCH_MAX_BATCHES);
    case 'n':
        return parse_count(&options->budget.calls, "--calls", value, BENCH_MAX_CALLS);
    case 'z':
        return parse_count(&options->budget.lessons, "--learn", value, BENCH_MAX_CALLS);
    case 'k':
        split(&options->counters, value);
        return true;
    case 'o':
        options->csv_path = value;
        return true;
    case ':':
        return bench_complain("%s needs a value", word);
    default:
        return apply_to_variant(options, key, value, word);
    }
}

static bool has_one_form_of_each(const bench_options_t *options)
{
    const bench_function_t *functions = options->functions;
    for (int i = 0; i < options->function_count; ++i) {
        for (int earlier = 0; earlier < i; ++earlier) {
            if (functions[earlier].collective == functions[i].collective) {
                return bench_complain("cannot tune both %s and %s: all forms follow "
                                      "coll_bine_%s_rules, so choose one",
                                      bench_function_name(functions[earlier]),
                                      bench_function_name(functions[i]),
                                      bine_collective_name(functions[i].collective));
            }
        }
    }
    return true;
}

static bool suits_replay(const bench_options_t *options)
{
    bool tunes = NULL != options->tune_path;
    if (0 != options->passes && (tunes || NULL == options->profile_path)) {
        return bench_complain("--passes needs --replay, without --tune");
    }
    if (NULL == options->profile_path) {
        return true;
    }
    if (NULL != options->case_option) {
        return bench_complain("--replay takes its calls from the profile, and no %s",
                              options->case_option);
    }
    if (0 != options->counters.count) {
        return bench_complain("--replay takes no --counters");
    }
    return tunes
           || 0 == options->algorithms.count + options->segment_sizes.count + options->radices.count
           || bench_complain("--replay runs auto; only with --tune does it take --algorithms, "
                             "--segment-sizes and --radix");
}

static bool go_together(const bench_options_t *options)
{
    if (0 != options->budget.lessons
        && (NULL != options->tune_path || 0 != options->variant.fresh_calls)) {
        return bench_complain("--learn goes with neither --tune nor --fresh");
    }
    if (!suits_replay(options)) {
        return false;
    }
    if (NULL == options->tune_path) {
        return 0 == options->tune_seconds || bench_complain("--budget needs --tune");
    }
    const bench_budget_t *budget = &options->budget;
    if (0 != budget->seconds || 0 != budget->batches || 0 != budget->calls
        || 0 != options->counters.count || NULL != options->csv_path) {
        return bench_complain("--tune takes --budget, and none of --time, --batches, --calls, "
                              "--counters and --csv");
    }
    if (!has_one_form_of_each(options)) {
        return false;
    }
    return options->sizes.count <= BENCH_MAX_FINDINGS
           || bench_complain("--tune is limited to %d sizes", BENCH_MAX_FINDINGS);
}

static void fill_in_defaults(bench_options_t *options)
{
    static char all[] = "all";
    static char only_auto[] = "auto";
    char sizes[] = DEFAULT_SIZES;
    char tune_sizes[] = TUNE_SIZES;
    char radices[] = TUNE_RADICES;
    bool tunes = NULL != options->tune_path;
    if (0 == options->algorithms.count) {
        split(&options->algorithms, tunes ? all : only_auto);
    }
    if (0 == options->sizes.count) {
        parse_sizes(&options->sizes, "--sizes", tunes ? tune_sizes : sizes);
    }
    if (tunes && 0 == options->segment_sizes.count) {
        bench_sizes_parse(&options->segment_sizes, TUNE_SEGMENT_SIZES);
    }
    if (tunes && 0 == options->radices.count) {
        parse_radices(&options->radices, radices);
    }
    if (0 == options->budget.seconds) {
        options->budget.seconds = NULL == options->profile_path ? DEFAULT_SECONDS : REPLAY_SECONDS;
    }
    if (0 == options->passes) {
        options->passes = REPLAY_PASSES;
    }
    if (0 == options->tune_seconds) {
        options->tune_seconds = TUNE_SECONDS;
    }
}

const char *bench_options_tune_path(int argc, char **argv)
{
    const char *path = NULL;
    for (int key; - 1 != (key = getopt_long(argc, argv, SHORT_OPTIONS, known_options, NULL));) {
        path = 'u' == key ? optarg : path;
    }
    optind = 1;
    return path;
}

bench_request_t bench_options_parse(bench_options_t *options, int argc, char **argv)
{
    *options = (bench_options_t){0};
    add_all_collectives(options);
    while (optind < argc) {
        const char *word = argv[optind];
        int key = getopt_long(argc, argv, SHORT_OPTIONS, known_options, NULL);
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
        if (NULL != strchr(CASE_KEYS, key)) {
            options->case_option = word;
        }
        if (!apply(options, key, optarg, word)) {
            return BENCH_BAD_USAGE;
        }
    }
    if (!apply_forms(options) || !complete_variant(options) || !go_together(options)) {
        return BENCH_BAD_USAGE;
    }
    fill_in_defaults(options);
    return BENCH_RUN;
}

void bench_options_free(bench_options_t *options)
{
    free(options->algorithms.words);
    free(options->counters.words);
    free(options->sizes.bytes);
    free(options->segment_sizes.bytes);
    free(options->radices.bytes);
}
