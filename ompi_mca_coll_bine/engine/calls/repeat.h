/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The fast path for repeated calls. A repeat is a recent blocking call whose operation stays bound.
 * A later call that differs only in the addresses of its buffers runs that operation again.
 *
 * Repeats are keyed by their communicator's serial number, so a new number invalidates them all.
 * Types and ops are compared by address, so only predefined ones qualify: those are never freed.
 */

#ifndef BINE_ENGINE_CALLS_REPEAT_H
#define BINE_ENGINE_CALLS_REPEAT_H

#include "engine/calls/communicator.h"
#include "engine/settings.h"

#define BINE_REPEAT_SETS 32
#define BINE_REPEAT_WAYS 4
#define BINE_CALL_FINGERPRINTS 64

typedef struct bine_kept_block_t {
    size_t count;
    ptrdiff_t displacement;
    const bine_host_type_t *type;
} bine_kept_block_t;

typedef struct bine_repeat_t {
    /* The thread that sets this flag owns the other fields. */
    atomic_bool is_busy;
    _Atomic uint64_t key; /* or 0, if the call cannot be repeated */
    bine_operation_t *operation;
    bine_call_count_t *count; /* of a tuner or a trial, or else `own_count` */
    bine_call_count_t own_count;
    /* The offsets of the description's input and output from the addresses of the buffers. */
    uintptr_t input_shift;
    uintptr_t output_shift;
    /* The buffers overlap if the receive address minus the send address is in this range. */
    uintptr_t overlap_start;
    uintptr_t overlap_length;
    bine_kept_block_t *blocks;  /* copied from the call's arrays: sent, then received */
    bine_arguments_t arguments; /* with the first call's buffers */
    bine_description_t description;
} bine_repeat_t;

extern BINE_HIDDEN bine_repeat_t bine_repeats[BINE_REPEAT_SETS][BINE_REPEAT_WAYS];

void bine_repeats_close(void);

static inline BINE_ALWAYS_INLINE uint64_t bine_first_count(const bine_operand_t *operand)
{
    return 0 == operand->blocks ? 0 : bine_operand_count(operand, 0);
}

/* The key has the counts in its top bits, so most other calls are rejected by the key alone. */
static inline BINE_ALWAYS_INLINE uint64_t bine_repeat_key(const bine_arguments_t *arguments,
                                                          uint64_t serial)
{
    uint64_t counts = bine_first_count(&arguments->send) + bine_first_count(&arguments->receive);
    return (counts << 48) + 32 * serial + arguments->collective + 1;
}

/* The root is added unscaled, so that successive roots take successive sets. */
static inline bine_repeat_t *bine_repeat_set(const bine_arguments_t *arguments, uint64_t serial)
{
    return bine_repeats[(7 * serial + 5 * arguments->collective + (unsigned) arguments->root)
                        % BINE_REPEAT_SETS];
}

static inline void bine_repeat_unlock(bine_repeat_t *repeat)
{
    bine_end_claim(&repeat->is_busy);
}

static inline BINE_ALWAYS_INLINE bine_kept_block_t bine_kept_block(const bine_operand_t *operand,
                                                                   int block)
{
    ptrdiff_t displacement = BINE_NO_ARRAY != operand->wide_displacements
                                 ? bine_displacement_at(operand->wide_displacements, block)
                             : BINE_NO_ARRAY != operand->displacements
                                 ? bine_displacement_at(operand->displacements, block)
                                 : 0;
    return (bine_kept_block_t){bine_count_at(operand->counts, block), displacement,
                               bine_operand_type(operand, block)};
}

/* Whether an operand equals the kept one. Advances `*blocks` past those that it has compared. */
static inline BINE_ALWAYS_INLINE bool bine_operand_repeats(const bine_operand_t *operand,
                                                           const bine_operand_t *kept,
                                                           const bine_kept_block_t **blocks)
{
    if (operand->blocks != kept->blocks) {
        return false;
    }
    if (BINE_NO_ARRAY == operand->counts) {
        return 0 == operand->blocks
               || (operand->count == kept->count && operand->type == kept->type);
    }
    for (int i = 0; i < operand->blocks; ++i, ++*blocks) {
        bine_kept_block_t block = bine_kept_block(operand, i);
        if (block.count != (*blocks)->count || block.displacement != (*blocks)->displacement
            || block.type != (*blocks)->type) {
            return false;
        }
    }
    return true;
}

/* In place, the input is in the receive buffer. */
static inline uintptr_t bine_input_address(const bine_arguments_t *arguments)
{
    return (uintptr_t) (0 != arguments->send.blocks ? arguments->send.address
                                                    : arguments->receive.address);
}

/* Locks the earlier call with these arguments, and gives it the new buffers. NULL if none. */
static inline BINE_ALWAYS_INLINE bine_repeat_t *bine_repeat_match(const bine_arguments_t *arguments,
                                                                  uint64_t serial)
{
    uint64_t key = bine_repeat_key(arguments, serial);
    uintptr_t input = bine_input_address(arguments);
    uintptr_t output = (uintptr_t) arguments->receive.address;
    bine_repeat_t *repeat = bine_repeat_set(arguments, serial);
    for (int way = 0; way < BINE_REPEAT_WAYS; ++way, ++repeat) {
        if (key != atomic_load_explicit(&repeat->key, memory_order_relaxed)
            || !bine_try_claim(&repeat->is_busy)) {
            continue;
        }
        const bine_arguments_t *kept = &repeat->arguments;
        const bine_kept_block_t *blocks = repeat->blocks;
        if (BINE_LIKELY(key == atomic_load_explicit(&repeat->key, memory_order_relaxed)
                        && arguments->root == kept->root && arguments->in_place == kept->in_place
                        && arguments->op == kept->op
                        && bine_operand_repeats(&arguments->send, &kept->send, &blocks)
                        && bine_operand_repeats(&arguments->receive, &kept->receive, &blocks)
                        && output - input - repeat->overlap_start >= repeat->overlap_length)) {
            char **buffers = repeat->operation->executor.state.buffers;
            buffers[BINE_INPUT] = bine_displace(NULL, (ptrdiff_t) (input + repeat->input_shift));
            buffers[BINE_OUTPUT] = bine_displace(NULL, (ptrdiff_t) (output + repeat->output_shift));
            return repeat;
        }
        bine_repeat_unlock(repeat);
    }
    return NULL;
}

/* Whether the settings, the tuner or a trial keep a call from running as its repeat did. */
static inline bool bine_repeat_is_stale(const bine_repeat_t *repeat, const bine_comm_t *comm,
                                        bine_collective_t collective)
{
    const bine_description_t *kept = &repeat->description;
    const bine_collective_settings_t *settings = &bine_settings.collectives[collective];
    return kept->forced != bine_forced_algorithm(collective)
           || kept->call.segment_bytes != settings->segment_size
           || kept->call.radix != settings->radix || bine_host_may_reorder(comm->host)
           || bine_next_call_is_due(repeat->count)
           || (kept->synchronises && 1 == comm->calls_to_agreement);
}

static inline bool bine_repeat_is_handed_over(const bine_repeat_t *repeat)
{
    return NULL == repeat->operation->entry->decision.algorithm;
}

/* Finds and locks a call's repeat, and counts the call. NULL if there is no usable one. */
static inline BINE_ALWAYS_INLINE bine_repeat_t *bine_repeat_find(bine_comm_t *comm,
                                                                 const bine_arguments_t *arguments)
{
    bine_repeat_t *repeat = bine_repeat_match(arguments, comm->serial);
    if (BINE_UNLIKELY(NULL == repeat)) {
        return NULL;
    }
    if (BINE_UNLIKELY(bine_repeat_is_stale(repeat, comm, arguments->collective))) {
        /* The operation goes back to the pool when another call claims this repeat. */
        atomic_store_explicit(&repeat->key, 0, memory_order_relaxed);
        bine_repeat_unlock(repeat);
        return NULL;
    }
    comm->calls_to_agreement -= repeat->description.synchronises;
    repeat->count->calls++;
    bine_counter_add(repeat->operation->entry->counter, repeat->description.bytes);
    if (!bine_collective_has_edges(arguments->collective) && !bine_repeat_is_handed_over(repeat)) {
        bine_operation_route(repeat->operation)->envelope.sequence =
            ++comm->channels.blocking_calls[arguments->collective];
    }
    return repeat;
}

/*
 * Many calls never come again, and must not evict those that do. So a first call leaves only a hash
 * here, and becomes a repeat when it comes a second time.
 */
extern BINE_HIDDEN _Atomic uint32_t bine_call_fingerprints[BINE_CALL_FINGERPRINTS];

static inline bool bine_call_has_come_before(const bine_arguments_t *arguments, size_t bytes,
                                             uint64_t serial)
{
    uint64_t fingerprint =
        (((32 * serial + arguments->collective) << 40) + ((uint64_t) arguments->root << 24) + bytes)
        * UINT64_C(0x9E3779B97F4A7C15);
    _Atomic uint32_t *last =
        &bine_call_fingerprints[fingerprint / (UINT64_MAX / BINE_CALL_FINGERPRINTS + 1)];
    bool is_known =
        (uint32_t) (fingerprint >> 24) == atomic_load_explicit(last, memory_order_relaxed);
    atomic_store_explicit(last, (uint32_t) (fingerprint >> 24), memory_order_relaxed);
    return is_known;
}

/*
 * Locks a repeat for a call whose operation has its entry, copies the arguments and description
 * there, and takes the operation over. NULL if the call does not qualify, or if there is no room.
 */
bine_repeat_t *bine_repeat_claim(bine_operation_t *operation, const bine_arguments_t *arguments,
                                 const bine_description_t *description, uint64_t serial);

/* Unlocks a claimed call that has been served or handed over, and lets later ones repeat it. */
void bine_repeat_keep(bine_repeat_t *repeat, uint64_t serial);

/* Runs a repeat that bine_repeat_find() has returned, and unlocks it. */
int bine_repeat_run(bine_repeat_t *repeat);

/* Empties a locked repeat, and unlocks it. */
void bine_repeat_forget(bine_repeat_t *repeat);

#endif
