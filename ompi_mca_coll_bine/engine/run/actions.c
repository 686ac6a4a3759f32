/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/run/actions.h"

#include "core/plan/arithmetic.h"
#include "engine/run/lengths.h"

/* A copy between two non-contiguous types goes through a buffer that fits the first-level cache. */
#define RELAY_BYTES (8 * BINE_KIB)

/* Copies directly if both sides have the same type, as a rank's own block mostly does. */
static bool copy_alike(bine_state_t *state, const bine_action_t *action, size_t from, size_t to)
{
    if (BINE_INPUT != bine_address_buffer(action->from)) {
        return false;
    }
    bine_extract_t source = bine_accessor_find(
        &state->accessors[BINE_INPUT], bine_offset_bytes(state, action->from) + from, to - from);
    bine_extract_t target = bine_accessor_find(
        &state->accessors[BINE_OUTPUT], bine_offset_bytes(state, action->to) + from, to - from);
    ptrdiff_t size = (ptrdiff_t) bine_type_size(source.type);
    ptrdiff_t distance = (ptrdiff_t) target.offset - (ptrdiff_t) source.offset;
    if (source.type != target.type || source.bytes != to - from || target.bytes != to - from
        || 0 != distance % size) {
        return false;
    }
    bine_host_copy(&source,
                   bine_displace(target.elements, distance / size * bine_type_extent(source.type)));
    return true;
}

static BINE_NOINLINE void copy_noncontiguous(bine_state_t *state, const bine_action_t *action,
                                             size_t from, size_t to)
{
    if (from == to) {
        return;
    }
    char *source = bine_locate(state, action->from, from, to - from);
    char *target = bine_locate(state, action->to, from, to - from);
    /* The side with the accessor does the copy, since the other may be on a device too. */
    if (NULL != target && bine_is_noncontiguous(state, action->from)) {
        bine_read(state, action->from, from, to - from, target);
    } else if (NULL != source) {
        bine_write(state, action->to, from, to - from, source);
    } else if (!copy_alike(state, action, from, to)) {
        char relay[RELAY_BYTES];
        for (; from < to; from += RELAY_BYTES) {
            size_t bytes = bine_min_size(RELAY_BYTES, to - from);
            bine_read(state, action->from, from, bytes, relay);
            bine_write(state, action->to, from, bytes, relay);
        }
    }
}

void bine_action_copy(bine_state_t *state, const bine_action_t *action, size_t from, size_t to)
{
    if (BINE_UNLIKELY(state->is_irregular)) {
        to = bine_min_size(to, bine_lengths_copy(state, action));
        from = bine_min_size(from, to);
    }
    if (bine_is_noncontiguous(state, action->from) || bine_is_noncontiguous(state, action->to)) {
        copy_noncontiguous(state, action, from, to);
        return;
    }
    if (BINE_LIKELY(from != to)) {
        memmove(bine_resolve(state, action->to) + from, bine_resolve(state, action->from) + from,
                to - from);
    }
}

static bine_elements_t elements_at(const bine_state_t *state, bine_address_t address, size_t skip)
{
    if (!bine_is_noncontiguous(state, address)) {
        return (bine_elements_t){bine_resolve(state, address) + skip, true};
    }
    const bine_operand_t *operand = state->accessors[bine_address_buffer(address)].operand;
    size_t index = (bine_offset_bytes(state, address) + skip) / bine_type_size(operand->type);
    return (bine_elements_t){
        bine_displace(operand->address, (ptrdiff_t) index * bine_type_extent(operand->type)),
        false};
}

int bine_action_reduce_noncontiguous(bine_state_t *state, const bine_action_t *action,
                                     const char *arrival, size_t skip, size_t count)
{
    bine_elements_t left = elements_at(state, action->from, skip);
    bine_elements_t right = elements_at(state, action->with, skip);
    if (NULL != arrival) {
        *(action->from == action[-1].to ? &left : &right) =
            (bine_elements_t){(char *) arrival, true};
    }
    return bine_reduce_sparse(&state->reducer, left, right, elements_at(state, action->to, skip),
                              count);
}
