/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Runs the programs of all ranks in one process, in a random order that their dependencies allow.
 * Every send is synchronous, and reads its buffer at some time between its start and its end.
 */

#ifndef BINE_TESTS_DATAFLOW_MACHINE_H
#define BINE_TESTS_DATAFLOW_MACHINE_H

#include "trial.h"

typedef struct outcome_t {
    const char *fault; /* NULL if all went well */
    int rank;          /* where it showed */
    bool took_several_programs;
} outcome_t;

/* Changes a program before it runs, to show that the machine notices. */
typedef void damage_t(bine_program_t *program);

/* `damage` may be NULL. */
outcome_t machine_run(const trial_t *trial, damage_t *damage, uint64_t *dice);

#endif
