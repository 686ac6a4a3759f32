/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/catalogue.h"

#include "tools/cli/arguments.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const struct {
    unsigned flag;
    const char *name;
} known_tags[] = {
    {BINE_TAG_BINE, "bine"},
    {BINE_TAG_SIMGRID, "simgrid"},
    {BINE_TAG_PICO, "pico"},
    {BINE_TAG_HIERARCHICAL, "hierarchical"},
    {BINE_TAG_SEGMENTED, "segmented"},
    {BINE_TAG_RADIX, "radix"},
    {BINE_TAG_ARRIVAL, "arrival"},
    {BINE_TAG_PUSH, "push"},
    {BINE_TAG_SHARED_MEMORY, "shared_memory"},
    {BINE_TAG_REPRODUCIBLE, "reproducible"},
    {0, NULL},
};

static void add_word(char words[BINE_WORDS_CAPACITY], const char *word)
{
    size_t used = strlen(words);
    snprintf(words + used, BINE_WORDS_CAPACITY - used, "%s%s", 0 == used ? "" : " ", word);
}

const char *bine_catalogue_tags(unsigned tags, char words[BINE_WORDS_CAPACITY])
{
    words[0] = '\0';
    for (int i = 0; NULL != known_tags[i].name; ++i) {
        if (0 != (tags & known_tags[i].flag)) {
            add_word(words, known_tags[i].name);
        }
    }
    return words;
}

const char *bine_catalogue_needs(bine_collective_t collective, const bine_algorithm_t *algorithm,
                                 char words[BINE_WORDS_CAPACITY])
{
    unsigned needs = algorithm->constraints;
    if (!bine_collective_reduces(collective)) {
        needs &= ~(unsigned) BINE_NEEDS_COMMUTATIVE;
    }
    words[0] = '\0';
    for (int i = 0; i < bine_constraint_count; ++i) {
        if (0 != (needs & bine_constraints[i].flag)) {
            add_word(words, bine_constraints[i].name);
        }
    }
    return words;
}

unsigned bine_catalogue_tag(const char *name)
{
    for (int i = 0; NULL != known_tags[i].name; ++i) {
        if (0 == strcasecmp(name, known_tags[i].name)) {
            return known_tags[i].flag;
        }
    }
    char words[BINE_WORDS_CAPACITY];
    bine_usage_error("unknown tag '%s'; valid names: %s", name, bine_catalogue_tags(~0U, words));
}

const bine_algorithm_t *bine_catalogue_next(bine_collective_t collective, unsigned tags,
                                            const bine_algorithm_t *previous)
{
    const bine_algorithm_t *row = bine_algorithm_next(collective, previous);
    while (NULL != row && tags != (row->tags & tags)) {
        row = bine_algorithm_next(collective, row);
    }
    return row;
}
