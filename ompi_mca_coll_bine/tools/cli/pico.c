/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/pico.h"

#include "tools/analysis/traffic.h"
#include "core/select/constraints.h"
#include "tools/cli/catalogue.h"
#include "tools/cli/json.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_RANKS BINE_MAX_TRAFFIC_RANKS

#define RUNNER_COLLECTIVES                                                                         \
    (BINE_BIT(BINE_ALLGATHER) | BINE_BIT(BINE_ALLREDUCE) | BINE_BIT(BINE_ALLTOALL)                 \
     | BINE_BIT(BINE_BCAST) | BINE_BIT(BINE_GATHER) | BINE_BIT(BINE_REDUCE)                        \
     | BINE_BIT(BINE_REDUCE_SCATTER) | BINE_BIT(BINE_SCATTER))

/* The runner tells implementations apart by their names, as in ring_ompi and ring_over. */
#define SUFFIX "_coll_bine"

/* The runner starts every job through its shell function run_bench SIZE ALGORITHM TYPE. */
static const char runner_wrapper[] =
    "# Source this from PICO's config/environments/LOCATION.sh.\n"
    "if [[ $(declare -f run_bench) != *pico_run_bench* ]]; then\n"
    "    eval \"pico_$(declare -f run_bench)\"\n"
    "fi\n"
    "\n"
    "run_bench() {\n"
    "    local prefix=OMPI_MCA_coll_bine_${COLLECTIVE_TYPE,,}\n"
    "    if [[ $2 != *" SUFFIX " ]]; then\n"
    "        # Otherwise bine would serve the calls that are meant for tuned.\n"
    "        local -x OMPI_MCA_coll_bine_priority=-1\n"
    "    else\n"
    "        local -x OMPI_MCA_coll_bine_strict=1 \"${prefix}_algorithm=${2%" SUFFIX "}\"\n"
    "        [[ $SEGMENTED != yes ]] || local -x \"${prefix}_segment_size=$SEGSIZE\"\n"
    "    fi\n"
    "    pico_run_bench \"$@\"\n"
    "}\n"
    "export -f run_bench pico_run_bench";

/* The first size from `size` on, in steps of `direction`, that the algorithm serves; or 0. */
static int first_size_served(bine_collective_t collective, const bine_algorithm_t *algorithm,
                             int size, int direction)
{
    for (; 1 <= size && size <= MOST_RANKS; size += direction) {
        bine_call_t call = bine_traffic_call(collective, size, 0, 1);
        if (NULL == bine_constraint_broken(algorithm, &call)) {
            return size;
        }
    }
    return 0;
}

static void print_condition(const char *relation, const char *value, int *count, FILE *file)
{
    fputs(0 == (*count)++ ? ",\n    \"constraints\": [{\"key\": \"comm_sz\", \"conditions\": ["
                          : ", ",
          file);
    fprintf(file, "{\"operator\": \"%s\", \"value\": %s}", relation, value);
}

/* PICO can say only some things about the number of ranks, so the description has the rest. */
static void print_constraints(bine_collective_t collective, const bine_algorithm_t *algorithm,
                              FILE *file)
{
    int count = 0;
    char number[16];
    int least = first_size_served(collective, algorithm, 1, 1);
    int most = first_size_served(collective, algorithm, MOST_RANKS, -1);
    if (least > 1) {
        snprintf(number, sizeof(number), "%d", least);
        print_condition(">=", number, &count, file);
    }
    if (0 != most && most < MOST_RANKS) {
        snprintf(number, sizeof(number), "%d", most);
        print_condition("<=", number, &count, file);
    }
    if (0 != (algorithm->constraints & BINE_NEEDS_POWER_OF_TWO)) {
        print_condition("is_power_of_two", "true", &count, file);
    }
    fputs(0 == count ? "" : "]}]", file);
}

static void print_entry(bine_collective_t collective, const bine_algorithm_t *algorithm,
                        bool is_for_runner, FILE *file)
{
    char words[BINE_WORDS_CAPACITY];
    char text[2 * BINE_WORDS_CAPACITY];
    bine_catalogue_needs(collective, algorithm, words);
    snprintf(text, sizeof(text), "%s%s%s", algorithm->description,
             '\0' == words[0] ? "" : ". Needs: ", words);
    fprintf(file, "  \"%s%s\": {\n    \"desc\": ", algorithm->name, is_for_runner ? SUFFIX : "");
    bine_json_string(text, file);
    if (is_for_runner) {
        /* The rule goes into a file for coll/tuned, where 0 is the default. */
        fputs(",\n    \"library\": {\"ompi\": \"4.1.0\"},\n    \"dynamic_rule\": 0", file);
    } else {
        fprintf(file, ",\n    \"version\": \"%s\",\n    \"selection\": %d", BINE_VERSION,
                algorithm->number);
    }

    fputs(",\n    \"tags\": ", file);
    snprintf(text, sizeof(text), "%s%s%s", is_for_runner ? "coll_bine " : "",
             0 == (algorithm->tags & BINE_TAG_SEGMENTED) ? "" : "is_segmented ",
             bine_catalogue_tags(algorithm->tags & ~(unsigned) BINE_TAG_SEGMENTED, words));
    bine_json_words(text, file);
    print_constraints(collective, algorithm, file);
    fputs("\n  }", file);
}

static void print_entries(bine_collective_t collective, unsigned tags, bool is_for_runner,
                          FILE *file)
{
    const char *separator = "\n";
    fputc('{', file);
    for (const bine_algorithm_t *row = bine_catalogue_next(collective, tags, NULL); NULL != row;
         row = bine_catalogue_next(collective, tags, row)) {
        fputs(separator, file);
        print_entry(collective, row, is_for_runner, file);
        separator = ",\n";
    }
    fputs("\n}", file);
}

static void print_runner_config(unsigned collectives, unsigned tags, FILE *file)
{
    const char *separator = "\n";
    fputs("{\"collective\": {", file);
    for (bine_collective_t collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        if (!bine_collective_in(collective, collectives & RUNNER_COLLECTIVES)) {
            continue;
        }
        fprintf(file, "%s\"", separator);
        for (const char *letter = bine_collective_name(collective); '\0' != *letter; ++letter) {
            fputc(toupper((unsigned char) *letter), file);
        }
        fputs("\": ", file);
        print_entries(collective, tags, true, file);
        separator = ",\n";
    }
    fputs("\n}}", file);
}

typedef struct output_t {
    char path[PATH_MAX + 32];
    FILE *file;
} output_t;

static bool fail_to_write(const char *path)
{
    fprintf(stderr, "bine: cannot write %s: %s\n", path, strerror(errno));
    return false;
}

static bool start(output_t *output, const char *directory, const char *stem, const char *extension)
{
    snprintf(output->path, sizeof(output->path), "%s/%s.%s", directory, stem, extension);
    output->file = fopen(output->path, "w");
    return NULL != output->file || fail_to_write(output->path);
}

static bool finish(output_t *output)
{
    fputc('\n', output->file);
    bool written = !ferror(output->file);
    return (0 == fclose(output->file) && written) || fail_to_write(output->path);
}

bool bine_pico_write(const char *directory, unsigned collectives, unsigned tags)
{
    if (0 != mkdir(directory, 0777) && EEXIST != errno) {
        return fail_to_write(directory);
    }
    output_t output;
    for (bine_collective_t collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        if (!bine_collective_in(collective, collectives)) {
            continue;
        }
        if (!start(&output, directory, bine_collective_name(collective), "json")) {
            return false;
        }
        print_entries(collective, tags, false, output.file);
        if (!finish(&output)) {
            return false;
        }
    }

    if (!start(&output, directory, "algorithm_config", "json")) {
        return false;
    }
    print_runner_config(collectives, tags, output.file);
    if (!finish(&output) || !start(&output, directory, "coll_bine", "sh")) {
        return false;
    }
    fputs(runner_wrapper, output.file);
    return finish(&output);
}
