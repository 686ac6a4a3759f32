/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/calls/repeat.h"

#include "engine/buffers/tables.h"
#include "engine/run/pool.h"

bine_repeat_t bine_repeats[BINE_REPEAT_SETS][BINE_REPEAT_WAYS];

_Static_assert(sizeof(bine_kept_block_t) <= BINE_KEPT_BLOCK_BYTES, "the tables leave room for it");

_Atomic uint32_t bine_call_fingerprints[BINE_CALL_FINGERPRINTS];

static int listed_blocks(const bine_operand_t *operand)
{
    return BINE_NO_ARRAY == operand->counts ? 0 : operand->blocks;
}

static bool has_predefined_types(const bine_operand_t *operand)
{
    int types = NULL != operand->types ? operand->blocks : 0 != operand->blocks;
    for (int i = 0; i < types; ++i) {
        if (!bine_type_is_predefined(bine_operand_type(operand, i))) {
            return false;
        }
    }
    return true;
}

static bool qualifies(const bine_arguments_t *arguments, const bine_description_t *description)
{
    return listed_blocks(&arguments->send) + listed_blocks(&arguments->receive)
               <= BINE_MOST_KEPT_BLOCKS
           && !bine_host_expects_devices && !description->call.has_user_op
           && bine_description_is_plain(description) && has_predefined_types(&arguments->send)
           && has_predefined_types(&arguments->receive);
}

/* Locks an empty way of the set. If there is none, one call in eight evicts a random way. */
static bine_repeat_t *lock_room(bine_repeat_t *set)
{
    static _Thread_local unsigned turn;
    for (int way = 0; way < BINE_REPEAT_WAYS; ++way) {
        if (0 == atomic_load_explicit(&set[way].key, memory_order_relaxed)
            && bine_try_claim(&set[way].is_busy)) {
            return &set[way];
        }
    }
    /* A loop of more calls than fit would otherwise spend its time on replacing them. */
    turn = 1664525 * turn + 1013904223;
    unsigned way = (turn >> 24) % (8 * BINE_REPEAT_WAYS);
    return way < BINE_REPEAT_WAYS && bine_try_claim(&set[way].is_busy) ? &set[way] : NULL;
}

static void empty(bine_repeat_t *repeat)
{
    atomic_store_explicit(&repeat->key, 0, memory_order_relaxed);
    if (NULL != repeat->operation) {
        bine_operation_return(repeat->operation);
        repeat->operation = NULL;
    }
}

/* Whether an operation can be kept. All repeats together hold at most a quarter of `cache_size`. */
static bool fits(const bine_operation_t *operation)
{
    const bine_entry_t *entry = operation->entry;
    const bine_algorithm_t *algorithm = entry->decision.algorithm;
    return operation->is_for_short_calls && NULL == entry->decision.refused
           && (NULL == algorithm
               || (entry->has_program && 0 == (algorithm->tags & BINE_TAG_ARRIVAL)))
           && bine_operation_bytes(operation)
                  <= bine_settings.cache_size / 4 / BINE_REPEAT_SETS / BINE_REPEAT_WAYS;
}

static bine_kept_block_t *keep_blocks(const bine_operand_t *operand, bine_kept_block_t *blocks)
{
    for (int i = 0; i < listed_blocks(operand); ++i) {
        *blocks++ = bine_kept_block(operand, i);
    }
    return blocks;
}

bine_repeat_t *bine_repeat_claim(bine_operation_t *operation, const bine_arguments_t *arguments,
                                 const bine_description_t *description, uint64_t serial)
{
    bine_repeat_t *repeat = fits(operation) && qualifies(arguments, description)
                                ? lock_room(bine_repeat_set(arguments, serial))
                                : NULL;
    if (NULL == repeat) {
        return NULL;
    }
    empty(repeat);
    repeat->operation = operation;
    repeat->own_count.next_due = UINT64_MAX;
    repeat->count = &repeat->own_count;
    repeat->arguments = *arguments;
    repeat->description = *description;
    return repeat;
}

void bine_repeat_keep(bine_repeat_t *repeat, uint64_t serial)
{
    const bine_arguments_t *arguments = &repeat->arguments;
    uintptr_t input = bine_input_address(arguments);
    uintptr_t output = (uintptr_t) arguments->receive.address;
    repeat->input_shift = (uintptr_t) repeat->description.input - input;
    repeat->output_shift = (uintptr_t) repeat->description.output - output;

    bine_reach_t sent = bine_operand_reach(&arguments->send);
    bine_reach_t received = bine_operand_reach(&arguments->receive);
    bool may_overlap = sent.low < sent.high && received.low < received.high;
    repeat->overlap_start = (sent.low - input) - (received.high - output) + 1;
    repeat->overlap_length =
        may_overlap ? (sent.high - sent.low) + (received.high - received.low) - 1 : 0;

    if (bine_collective_has_offsets(arguments->collective)) {
        repeat->blocks = bine_tables_kept_blocks(&repeat->description, &repeat->operation->tables);
        keep_blocks(&arguments->receive, keep_blocks(&arguments->send, repeat->blocks));
    }
    atomic_store_explicit(&repeat->key, bine_repeat_key(arguments, serial), memory_order_relaxed);
    bine_repeat_unlock(repeat);
}

int bine_repeat_run(bine_repeat_t *repeat)
{
    int error = bine_operation_run(repeat->operation);
    if (BINE_LIKELY(repeat->operation->is_loaded)) {
        bine_repeat_unlock(repeat);
    } else {
        bine_repeat_forget(repeat);
    }
    return error;
}

void bine_repeat_forget(bine_repeat_t *repeat)
{
    empty(repeat);
    bine_repeat_unlock(repeat);
}

void bine_repeats_close(void)
{
    for (int i = 0; i < BINE_REPEAT_SETS * BINE_REPEAT_WAYS; ++i) {
        empty(&bine_repeats[i / BINE_REPEAT_WAYS][i % BINE_REPEAT_WAYS]);
    }
}
