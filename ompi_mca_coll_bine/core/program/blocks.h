/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A plan that moves only whole blocks is the same for any lengths, which applications may change on
 * every call. So it is compiled once, "in blocks": with one unit to a block. Equal blocks then need
 * only another size of unit. For unequal ones, the actions are copied and filled in.
 */

#ifndef BINE_CORE_PROGRAM_BLOCKS_H
#define BINE_CORE_PROGRAM_BLOCKS_H

#include "core/program/placement.h"

/*
 * Rewrites a call and its layout in blocks. If the call has offsets, `tables` must have room for a
 * copy of them and for a displacement per block.
 */
void bine_blocks_describe(bine_call_t *call, bine_layout_t *layout, size_t *tables);

/* Fills `actions` for a call's unequal blocks. The result shares all else with `in_blocks`. */
bine_program_t bine_blocks_fill_in(const bine_program_t *in_blocks, const bine_call_t *call,
                                   const bine_layout_t *layout, bine_action_t *actions);

#endif
