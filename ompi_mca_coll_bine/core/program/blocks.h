/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A plan that moves only whole blocks is the same for any lengths, and real programs change those
 * on every call. So it is compiled once, "in blocks": with one unit to a block. Equal blocks then
 * need only another size of unit. For unequal ones, the actions are copied and filled in.
 */

#ifndef BINE_CORE_PROGRAM_BLOCKS_H
#define BINE_CORE_PROGRAM_BLOCKS_H

#include "core/program/placement.h"

/*
 * Changes a call and its layout to those to compile. If it has offsets, `tables` must have room for
 * as many offsets and places.
 */
void bine_blocks_describe(bine_call_t *call, bine_layout_t *layout, size_t *tables);

/* A program for unequal blocks, in `actions`. It shares all else with the one in blocks. */
bine_program_t bine_blocks_fill_in(const bine_program_t *in_blocks, const bine_call_t *call,
                                   const bine_layout_t *layout, bine_action_t *actions);

#endif
