/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The registry's rows in words, for the formats of `bine list`. */

#ifndef BINE_TOOLS_CLI_CATALOGUE_H
#define BINE_TOOLS_CLI_CATALOGUE_H

#include "core/algorithms/registry.h"

/* A list is words with spaces between them, like a row's aliases. */
#define BINE_WORDS_CAPACITY 256

const char *bine_catalogue_tags(unsigned tags, char words[BINE_WORDS_CAPACITY]);

/* The constraints that can matter in this collective. */
const char *bine_catalogue_needs(bine_collective_t collective, const bine_algorithm_t *algorithm,
                                 char words[BINE_WORDS_CAPACITY]);

/* The BINE_TAG_ bit of a name in any letter case. An unknown one ends the program. */
unsigned bine_catalogue_tag(const char *name);

/* Like bine_algorithm_next(), but only rows that have all of `tags`. */
const bine_algorithm_t *bine_catalogue_next(bine_collective_t collective, unsigned tags,
                                            const bine_algorithm_t *previous);

#endif
