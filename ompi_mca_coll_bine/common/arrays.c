/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/arrays.h"

#include <stdlib.h>

bool bine_copy_types(bine_arguments_t *arguments, bine_host_type_t ***copy)
{
    bine_operand_t *operands[] = {&arguments->send, &arguments->receive};
    size_t count = (size_t) operands[0]->blocks + (size_t) operands[1]->blocks;
    bine_host_type_t **next = *copy = malloc((count + 1) * sizeof(bine_host_type_t *));
    for (int i = 0; NULL != next && i < 2; ++i) {
        bine_host_type_t *const *originals = operands[i]->types;
        operands[i]->types = next;
        for (int block = 0; block < operands[i]->blocks; ++block) {
            *next++ = originals[block];
        }
    }
    return NULL != next;
}

static char *copy_arrays(bine_operand_t *operand, char *room)
{
    size_t blocks = (size_t) operand->blocks;
    if (BINE_NO_ARRAY != operand->counts) {
        operand->counts = bine_counts_copy(operand->counts, blocks, room);
    }
    room += blocks * sizeof(size_t);
    if (BINE_NO_ARRAY != operand->displacements) {
        operand->displacements = bine_displacements_copy(operand->displacements, blocks, room);
    } else if (BINE_NO_ARRAY != operand->wide_displacements) {
        operand->wide_displacements =
            bine_wide_displacements_copy(operand->wide_displacements, blocks, room);
    }
    return room + blocks * sizeof(size_t);
}

bool bine_keep_arrays(bine_async_t *async, bine_memory_t *room)
{
    bine_operand_t *send = &async->arguments.send;
    bine_operand_t *receive = &async->arguments.receive;
    /* On plain buffers, a program finds all that it needs in its own tables. */
    if (!bine_collective_has_offsets(async->arguments.collective)
        || bine_description_is_plain(&async->description)) {
        return true;
    }
    size_t blocks = (size_t) send->blocks + (size_t) receive->blocks;
    if (!bine_memory_reserve(room, 2 * blocks * sizeof(size_t) + 1)) {
        return false;
    }
    copy_arrays(receive, copy_arrays(send, room->start));
    return true;
}
