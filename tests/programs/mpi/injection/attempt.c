/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/injection/attempt.h"

#include "mpi/expect.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <ucontext.h>

#define STACK_BYTES ((size_t) 256 * 1024)

/* After an error, the other ranks get this many turns to come to a result, right or wrong. */
#define POLLS_OF_GRACE 12

static MPI_Win window;
static atomic_int *last_failed_attempt; /* shared by all ranks */
static int attempts;

static ucontext_t caller;
static char *stack;
static trial_t *running;
static int polls;
static outcome_t outcome;

static int cut_short_if_hopeless(void)
{
    if (NULL != running && attempts == *last_failed_attempt && ++polls > POLLS_OF_GRACE) {
        outcome = OUTCOME_CUT_SHORT;
        setcontext(&caller);
    }
    return 0;
}

/* MPI's link flags do not name the library that has these functions. */
static void tell_progress_engine(const char *name)
{
    int (*function)(int (*callback)(void));
    *(void **) &function = dlsym(RTLD_DEFAULT, name);
    EXPECT(NULL != function && 0 == function(cut_short_if_hopeless));
}

static void make_call(void)
{
    int error = trial_call_alone(running);
    outcome = MPI_SUCCESS == error ? OUTCOME_SUCCESS : OUTCOME_ERROR;
    if (MPI_SUCCESS != error) {
        EXPECT(error > 0 && error <= MPI_ERR_LASTCODE);
        *last_failed_attempt = attempts;
    }
}

void attempts_open(MPI_Comm comm)
{
    MPI_Aint bytes = sizeof(atomic_int);
    int unit = 1;
    MPI_Win_allocate_shared(bytes, unit, MPI_INFO_NULL, comm, &last_failed_attempt, &window);
    *last_failed_attempt = 0;
    MPI_Win_shared_query(window, 0, &bytes, &unit, &last_failed_attempt);
    MPI_Barrier(comm);
    tell_progress_engine("opal_progress_register");
}

void attempts_close(void)
{
    tell_progress_engine("opal_progress_unregister");
    MPI_Win_free(&window);
    free(stack);
}

outcome_t attempt_call(trial_t *trial)
{
    ucontext_t callee;
    getcontext(&callee);
    stack = NULL != stack ? stack : malloc(STACK_BYTES);
    EXPECT(NULL != stack);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    callee.uc_link = &caller;
    makecontext(&callee, make_call, 0);

    ++attempts;
    polls = 0;
    running = trial;
    swapcontext(&caller, &callee);
    running = NULL;
    stack = OUTCOME_CUT_SHORT == outcome ? NULL : stack;
    return outcome;
}
