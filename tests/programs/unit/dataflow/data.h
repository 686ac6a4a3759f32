/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The caller's buffers: what they hold before a call, and what they must hold after it. */

#ifndef BINE_TESTS_DATAFLOW_DATA_H
#define BINE_TESTS_DATAFLOW_DATA_H

#include "trial.h"

typedef struct unit_t {
    /* The map x -> scale * x + shift. Composing such maps is associative, but not commutative. */
    uint32_t scale;
    uint32_t shift;
    /* Differs if the bracketing or the order of operands does, as rounding would. */
    uint64_t history;
} unit_t;

typedef struct buffer_t {
    unit_t *units;
    size_t length;
} buffer_t;

/* Zeroed units stand for memory that holds nothing of use. */
buffer_t data_blank(size_t length);

unit_t data_reduce(unit_t left, unit_t right, bool commutative);

/* Makes a rank's input and output buffers, no longer than they need to be. */
void data_create(const party_t *party, buffer_t *input, buffer_t *output);

/* Returns what is wrong with the output, or NULL. An allreduce's must be the same as `first`. */
const char *data_check(const trial_t *trial, int rank, const buffer_t *output,
                       const buffer_t *first);

#endif
