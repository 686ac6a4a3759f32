/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The arguments of an MPI collective, and their translation into a call on packed buffers. */

#ifndef BINE_RUNTIME_ARGUMENTS_H
#define BINE_RUNTIME_ARGUMENTS_H

#include "program/placement.h"
#include "runtime/compat.h"
#include "runtime/memory.h"

/* A user's buffer: `blocks` blocks of `count` elements, unless the arrays say otherwise. */
typedef struct bine_operand_t {
    void *address;
    ompi_datatype_t *type;
    size_t count;
    int blocks; /* 0 if the buffer is not significant on this rank, and must not be read */
    const bine_count_t *counts;
    const bine_displacement_t *displacements; /* without them, blocks follow each other */
} bine_operand_t;

/* In place, only the operand that holds both input and output has blocks. */
typedef struct bine_arguments_t {
    bine_collective_t collective;
    int root;
    bool in_place;
    bine_operand_t send;
    bine_operand_t receive;
    ompi_op_t *op;
    ompi_communicator_t *comm;
} bine_arguments_t;

/* Memory for the translation. */
typedef struct bine_staging_t {
    bine_memory_t tables;
    bine_memory_t input;
    bine_memory_t output;
} bine_staging_t;

/* The arguments as programs see them. */
typedef struct bine_binding_t {
    bine_call_t call;
    bine_layout_t layout;
    size_t table_length; /* call.offsets, then layout.places, are one array of this length */
    bool stages_input;
    bool stages_output;
    char *input;
    char *output;
    struct bine_shm_t *shm;
    const int *ranks; /* if the call is among some ranks only: which, by their rank in the call */
} bine_binding_t;

size_t bine_operand_bytes(const bine_operand_t *operand);

/* Describes the call. Touches no user data. */
int bine_arguments_bind(const bine_arguments_t *arguments, bine_staging_t *staging,
                        bine_binding_t *binding);

/* Before and after the program: packs the input, and unpacks the output, where they are sparse. */
int bine_arguments_stage_in(const bine_arguments_t *arguments, bine_staging_t *staging,
                            bine_binding_t *binding);
int bine_arguments_stage_out(const bine_arguments_t *arguments, const bine_binding_t *binding);

#endif
