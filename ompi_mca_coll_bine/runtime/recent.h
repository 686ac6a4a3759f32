/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A short cut for the commonest call: predefined types, even blocks, and all but the buffers the
 * same as a little while ago. It skips the description and the look-up, which are half of bine's
 * own time in a short call.
 */

#ifndef BINE_RUNTIME_RECENT_H
#define BINE_RUNTIME_RECENT_H

#include "runtime/cache.h"

#define BINE_RECENT_CALLS 32

typedef struct bine_recent_t {
    uint64_t module; /* its serial number, since addresses come back; 0 if there is no call */
    bine_arguments_t arguments;

    bine_entry_t *entry;
    uint64_t entry_version;
    size_t bytes;
    bine_binding_t binding;
} bine_recent_t;

static inline bine_recent_t *bine_recent_slot(bine_recent_t *calls,
                                              const bine_arguments_t *arguments)
{
    size_t hash = 5 * (size_t) arguments->collective + (size_t) arguments->root
                  + 11 * arguments->receive.count;
    return &calls[hash % BINE_RECENT_CALLS];
}

/* An operand that is not significant may hold anything, which at worst costs the short cut. */
static inline bool bine_operands_match(const bine_operand_t *a, const bine_operand_t *b)
{
    return a->count == b->count && a->type == b->type;
}

static inline bool bine_recent_matches(const bine_recent_t *recent, uint64_t module,
                                       const bine_arguments_t *arguments)
{
    const bine_arguments_t *earlier = &recent->arguments;
    return recent->module == module && earlier->collective == arguments->collective
           && earlier->root == arguments->root && earlier->in_place == arguments->in_place
           && earlier->op == arguments->op && bine_operands_match(&earlier->send, &arguments->send)
           && bine_operands_match(&earlier->receive, &arguments->receive)

           && recent->entry->version == recent->entry_version;
}

/* Only predefined types and ops keep their meaning for as long as their addresses. */
static inline bool bine_recent_can_keep(const bine_arguments_t *arguments,
                                        const bine_binding_t *binding)
{
    return 0 == binding->table_length && !binding->stages_input && !binding->stages_output
           && (0 == arguments->send.blocks || ompi_datatype_is_predefined(arguments->send.type))
           && (0 == arguments->receive.blocks
               || ompi_datatype_is_predefined(arguments->receive.type))
           && (NULL == arguments->op || ompi_op_is_intrinsic(arguments->op));
}

#endif
