/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Finds where the program has called MPI, by walking up the stack until it leaves the library. */

#ifndef BINE_DIAGNOSIS_CALLER_H
#define BINE_DIAGNOSIS_CALLER_H

#include "diagnosis/words.h"

/* A place in the program, in a form that any process with the same files can read. */
typedef struct bine_caller_t {
    uint64_t address;  /* as the linker knew it; 0 if no caller was found */
    char object[256];  /* the path of the executable or shared library */
    char function[40]; /* what it called, such as MPI_Recv; empty if that is unknown */
} bine_caller_t;

/* The caller of the MPI function that this thread is in. It takes a few microseconds. */
void bine_caller_find(bine_caller_t *caller);

/* Whether the program has called this function itself, and not another that makes use of it. */
bool bine_caller_has_called(const bine_caller_t *caller, bine_function_t function);

bool bine_callers_equal(const bine_caller_t *a, const bine_caller_t *b);

#endif
