/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/pico.h"

#include "analysis/traffic.h"
#include "select/constraints.h"
#include "tools/cli/catalogue.h"
#include "tools/cli/json.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_RANKS BINE_MAX_TRAFFIC_RANKS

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

static void print_descriptor(bine_collective_t collective, const bine_algorithm_t *algorithm,
                             FILE *file)
{
    char words[BINE_WORDS_CAPACITY];
    char text[2 * BINE_WORDS_CAPACITY];
    bine_catalogue_needs(collective, algorithm, words);
    snprintf(text, sizeof(text), "%s%s%s", algorithm->description,
             '\0' == words[0] ? "" : ". Needs: ", words);
    fputs("  ", file);
    bine_json_string(algorithm->name, file);
    fputs(": {\n    \"desc\": ", file);
    bine_json_string(text, file);
    fprintf(file,
            ",\n    \"version\": \"%s\",\n    \"selection\": %d,\n    \"tags\": ", BINE_VERSION,
            algorithm->number);

    snprintf(text, sizeof(text), "%s%s",
             0 == (algorithm->tags & BINE_TAG_SEGMENTED) ? "" : "is_segmented ",
             bine_catalogue_tags(algorithm->tags & ~(unsigned) BINE_TAG_SEGMENTED, words));
    bine_json_words(text, file);
    print_constraints(collective, algorithm, file);
    fputs("\n  }", file);
}

static bool fail_to_write(const char *path)
{
    fprintf(stderr, "bine: cannot write %s: %s\n", path, strerror(errno));
    return false;
}

bool bine_pico_write(const char *directory, bine_collective_t collective, unsigned tags)
{
    if (0 != mkdir(directory, 0777) && EEXIST != errno) {
        return fail_to_write(directory);
    }
    char path[PATH_MAX + 32];
    snprintf(path, sizeof(path), "%s/%s.json", directory, bine_collective_name(collective));
    FILE *file = fopen(path, "w");
    if (NULL == file) {
        return fail_to_write(path);
    }

    const char *separator = "\n";
    fputc('{', file);
    for (const bine_algorithm_t *row = bine_catalogue_next(collective, tags, NULL); NULL != row;
         row = bine_catalogue_next(collective, tags, row)) {
        fputs(separator, file);
        print_descriptor(collective, row, file);
        separator = ",\n";
    }
    fputs("\n}\n", file);
    bool written = !ferror(file);
    return (0 == fclose(file) && written) || fail_to_write(path);
}
