/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A program is a plan made ready to run: actions on real buffers, each of which waits only for the
 * actions whose memory it needs. So receives are posted early, segments flow down a tree one by
 * one, and reductions overlap transfers, without any algorithm asking for it.
 */

#ifndef BINE_CORE_PROGRAM_PROGRAM_H
#define BINE_CORE_PROGRAM_PROGRAM_H

#include "core/plan/collective.h"
#include "core/program/intervals.h"

#define BINE_NO_INDEX (-1)

typedef enum bine_buffer_t {
    BINE_INPUT, /* never written */
    BINE_OUTPUT,
    BINE_SCRATCH, /* data that passes through, or is partly reduced */
    BINE_BOUNCE,  /* messages that are packed, or wait to be reduced */
    BINE_BUFFER_COUNT
} bine_buffer_t;

/* A buffer in the top bits, and an offset in units below them. */
typedef uint64_t bine_address_t;

#define BINE_OFFSET_BITS 60

static inline bine_address_t bine_address(bine_buffer_t buffer, size_t offset)
{
    return (uint64_t) buffer << BINE_OFFSET_BITS | offset;
}

static inline bine_buffer_t bine_address_buffer(bine_address_t address)
{
    return (bine_buffer_t) (address >> BINE_OFFSET_BITS);
}

static inline size_t bine_address_offset(bine_address_t address)
{
    return (size_t) (address & ((UINT64_C(1) << BINE_OFFSET_BITS) - 1));
}

typedef enum bine_verb_t {
    BINE_DO_SEND,    /* from */
    BINE_DO_RECEIVE, /* to */
    BINE_DO_COPY,    /* to = from */
    BINE_DO_REDUCE,  /* to = from op with; `to` is one of them, or overlaps neither */
    BINE_DO_FENCE,   /* nothing, after all earlier actions and before all later ones */
    BINE_DO_NOTHING  /* replaces an action on an empty block */
} bine_verb_t;

typedef struct bine_action_t {
    bine_address_t from;
    bine_address_t with;
    bine_address_t to;
    size_t length;
    bine_verb_t verb;
    int peer;
    /* Two hints for shared memory. A transport that ignores them gives the same result. */
    int publication;     /* shared by adjacent sends of the same data, to copy it once; or 0 */
    bool feeds_next;     /* only the next action reads this receive, so the two may be fused */
    bool is_synchronous; /* a PML send that completes only once its receive has started */
    int waits;           /* how many events must come first */
    int next_message;    /* starts only after this one, because MPI matches in order */
    int previous_message;
    int first_follower; /* the list of actions that wait for this one to finish */
    int last_follower;
} bine_action_t;

/* An entry in a list of actions. */
typedef struct bine_link_t {
    int action;
    int next;
} bine_link_t;

typedef struct bine_program_t {
    bine_action_t *actions;
    size_t action_count;
    bine_link_t *followers;
    size_t follower_count;
    size_t scratch_units;
    size_t bounce_units;
    size_t longest_message; /* in units */
    int last_message;       /* its index, or BINE_NO_INDEX */
    int publication_count;

    size_t action_capacity;
    size_t follower_capacity;
} bine_program_t;

/* A program starts zeroed, and keeps its memory when it is written again. */
void bine_program_free(bine_program_t *program);
size_t bine_program_bytes(const bine_program_t *program);

static inline bool bine_action_is_message(const bine_action_t *action)
{
    return BINE_DO_SEND == action->verb || BINE_DO_RECEIVE == action->verb;
}

#endif
