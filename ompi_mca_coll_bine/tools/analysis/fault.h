/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What is wrong with an algorithm, and where. */

#ifndef BINE_ANALYSIS_FAULT_H
#define BINE_ANALYSIS_FAULT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum bine_fault_kind_t {
    BINE_FAULT_DISAGREEMENT,
    BINE_FAULT_MALFORMED,
    BINE_FAULT_DEADLOCK,
    BINE_FAULT_MISMATCH,
    BINE_FAULT_IN_FLIGHT,
    BINE_FAULT_DIAGONAL,
    BINE_FAULT_UNDEFINED,
    BINE_FAULT_MISALIGNED,
    BINE_FAULT_WRONG_OUTPUT,
    BINE_FAULT_MISSING,
    BINE_FAULT_DUPLICATE,
    BINE_FAULT_ORDER,
    BINE_FAULT_BRACKETING,
    BINE_FAULT_TOO_LARGE /* the analysis gave up, which says nothing about the algorithm */
} bine_fault_kind_t;

#define BINE_NO_ROUND (-1)
#define BINE_NO_UNIT SIZE_MAX

typedef struct bine_fault_place_t {
    int round;   /* or BINE_NO_ROUND */
    int rank;    /* or BINE_NOBODY */
    size_t unit; /* or BINE_NO_UNIT */
} bine_fault_place_t;

typedef struct bine_fault_t {
    bine_fault_kind_t kind;
    bine_fault_place_t place;
    char detail[512];
} bine_fault_t;

/* Both fill in the fault and return false, for the caller to return in turn. */
bool bine_fail(bine_fault_t *fault, bine_fault_kind_t kind, bine_fault_place_t place,
               const char *format, ...) __attribute__((format(printf, 4, 5)));
bool bine_fail_for_memory(bine_fault_t *fault);

/* One line, such as "deadlock, round 2, rank 5, unit 0: ...". */
void bine_fault_print(const bine_fault_t *fault, FILE *stream);

#endif
