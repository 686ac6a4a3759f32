/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Runs cases with their algorithm forced through MPI_T, and keeps the score. */

#ifndef TESTS_CASE_RUNNER_H
#define TESTS_CASE_RUNNER_H

#include "mpi/case/case.h"

/*
 * After MPI_Init. Outside a case, such as in MPI_Comm_split, collectives go to the fallback, so
 * the other rows of the component's report count the cases alone.
 */
void runner_start(void);

/* More calls of one kind than bine makes before it first times its methods. */
#define RUNNER_REPEATS 24

/* Makes 100 barriers under `auto`, which the score leaves out. */
void runner_warm_up(MPI_Comm comm);

/* Whether the case breaks a constraint of its algorithm. */
bool runner_expects_refusal(const case_t *c);

/*
 * All ranks of the case call this; their communicator must return errors. A strict case that
 * breaks a constraint must be refused, and any other must give the model's result.
 */
void runner_run(const case_t *c);

/*
 * Before MPI_Finalize. Returns the exit status. World rank 0 prints what its report must show,
 * as lines of
 *
 *   ran CALL ALGORITHM SERVED SKIPPABLE UNFIT
 *
 * CALL is a name such as bcast, ibcast or bcast_init, and each start of a persistent call counts.
 * SKIPPABLE calls have no data or one rank, so Open MPI may answer them without a component.
 * UNFIT ones break a constraint.
 */
int runner_finish(void);

#endif
