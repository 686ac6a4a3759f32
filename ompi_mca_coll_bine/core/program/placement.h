/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Where each unit of the logical vector is in memory. It is read from the input until it is first
 * written, so there is no opening copy. It is written to its home: the output if it belongs there,
 * and scratch otherwise.
 */

#ifndef BINE_CORE_PROGRAM_PLACEMENT_H
#define BINE_CORE_PROGRAM_PLACEMENT_H

#include "core/plan/call.h"
#include "core/program/program.h"

/* How the caller's buffers hold the input and output ranges of a call. */
typedef struct bine_layout_t {
    /* The input is in the output buffer, or, for scatter, the output stays in the input buffer. */
    bool in_place;
    /*
     * Nonblocking or persistent: sends in the node all start at once, since the caller may leave.
     */
    bool is_request;
    /* Each block's offset in its buffer, if blocks differ in length and are not reduced. */
    const size_t *displacements;
} bine_layout_t;

typedef struct bine_placement_t {
    /* These map an offset in the vector to its address minus that offset: now, and at the end. */
    bine_intervals_t current;
    bine_intervals_t final;
    /* The output overlays input that is still needed, so it is written only at the end. */
    bool output_last;
    bool is_swap; /* each block that is sent lies where one that is received belongs */
} bine_placement_t;

/* Units that are contiguous both in the vector and in memory. */
typedef struct bine_piece_t {
    bine_range_t range;
    bine_address_t address;
} bine_piece_t;

/* A placement starts zeroed. False if out of memory. */
bool bine_placement_begin(bine_placement_t *placement, const bine_call_t *call,
                          const bine_layout_t *layout);
void bine_placement_free(bine_placement_t *placement);

/* The first piece of a range: where it is now, and where it must be when the call ends. */
bine_piece_t bine_placement_current(const bine_placement_t *placement, bine_range_t range);
bine_piece_t bine_placement_final(const bine_placement_t *placement, bine_range_t range);

/* Where to write a whole range. */
bine_piece_t bine_placement_home(const bine_placement_t *placement, bine_range_t range);

void bine_placement_move(bine_placement_t *placement, bine_piece_t piece);

#endif
