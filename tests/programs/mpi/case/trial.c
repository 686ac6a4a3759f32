/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/trial.h"

#include "mpi/expect.h"

#include <string.h>

static void create_buffers(trial_t *trial)
{
    const case_t *c = trial->c;
    const content_t nothing = {0};
    const content_t *send_shape = trial->send_in_place ? &nothing : &trial->input;
    const content_t *recv_shape = trial->recv_in_place ? &nothing : &trial->output;
    bool reduces = bine_collective_reduces(c->collective);
    if (reduces && trial->send_in_place) {
        recv_shape = &trial->input;
    }

    bool displaced = case_takes_counts(c) && !reduces;
    placement_t recv_placement =
        displaced && BINE_SCATTERV != c->collective ? c->placement : PLACEMENT_PACKED;
    placement_t send_placement =
        displaced && !case_gives_one_block(c) ? c->placement : PLACEMENT_PACKED;

    /* A reduction has one datatype for both buffers. */
    int columns =
        reduces && trial->input.bytes > 0 ? (int) (trial->input.bytes / type_size(c->type)) : 0;

    /* Guards differ, so that copying a gap from another buffer shows. */
    uint8_t guard = case_guard(trial->rank);
    buffer_create(&trial->send, send_shape, case_send_type(c, trial->rank), send_placement, columns,
                  guard - 1);
    buffer_create(&trial->recv, recv_shape, case_recv_type(c, trial->rank), recv_placement, columns,
                  guard);

    intptr_t recv_shift = c->bottom ? trial->recv.origin : 0;
    intptr_t send_shift = c->bottom && !reduces ? trial->send.origin : recv_shift;
    buffer_commit(&trial->send, send_shift);
    buffer_commit(&trial->recv, recv_shift);
    if (case_takes_types(c)) {
        bool may_be_plain = !c->bottom && c->type >= TYPE_UNSIGNED;
        buffer_give_types(&trial->send, may_be_plain);
        buffer_give_types(&trial->recv, may_be_plain);
    }
    buffer_draw_twin(&trial->send, trial->rank);
    buffer_draw_twin(&trial->recv, trial->rank);
}

static void store_input(trial_t *trial)
{
    if (trial->send_in_place) {
        bool gathers = trial->input.blocks < trial->recv.blocks;
        buffer_store(&trial->recv, gathers ? trial->rank : 0, &trial->input);
    } else {
        buffer_store(&trial->send, 0, &trial->input);
    }
}

void trial_prepare(trial_t *trial, const case_t *c)
{
    int rank = rank_in(c->comm);
    bool scatters = BINE_SCATTER == c->collective || BINE_SCATTERV == c->collective;
    bool in_place = BINE_BCAST == c->collective
                    || (c->in_place && !bine_collective_has_neighbors(c->collective)
                        && (!bine_collective_has_root(c->collective) || rank == c->root));
    *trial = (trial_t){
        .c = c,
        .comm = case_communicator(c),
        .rank = rank,
        .input = model_input(c, rank),
        .output = model_output(c, rank),
        .send_in_place = in_place && !scatters,
        .recv_in_place = in_place && scatters,
    };
    create_buffers(trial);
    store_input(trial);
}

void trial_renew(trial_t *trial, uint32_t start)
{
    trial->problem = trial_check(trial);
    case_t next = *trial->c;
    next.start += start;
    content_free(&trial->input);
    content_free(&trial->output);
    trial->input = model_input(&next, trial->rank);
    trial->output = model_output(&next, trial->rank);
    store_input(trial);
}

void trial_free(trial_t *trial)
{
    content_free(&trial->input);
    content_free(&trial->output);
    buffer_free(&trial->send);
    buffer_free(&trial->recv);
}

static bool matches_model(const trial_t *trial, const uint8_t *result)
{
    const case_t *c = trial->c;
    const operation_t *operation = &operations[c->op];
    if (!bine_collective_reduces(c->collective) || NULL == operation->accepts) {
        return 0 == memcmp(trial->output.data, result, trial->output.bytes);
    }
    for (size_t at = 0; at < trial->output.bytes; at += type_size(c->type)) {
        if (!operation->accepts(trial->output.data + at, result + at)) {
            return false;
        }
    }
    return true;
}

/* Where the model allows several results of an allreduce, all ranks must have the same one. */
static bool matches_neighbour(const trial_t *trial, const uint8_t *result)
{
    const case_t *c = trial->c;
    if (BINE_ALLREDUCE != c->collective || NULL == operations[c->op].accepts) {
        return true;
    }
    int size = size_of(c->comm);
    int bytes = (int) trial->output.bytes;
    uint8_t *theirs = allocate(trial->output.bytes, 1);
    MPI_Sendrecv(result, bytes, MPI_BYTE, case_world_rank(c, (trial->rank + 1) % size),
                 CASE_TAG_RESULT, theirs, bytes, MPI_BYTE,
                 case_world_rank(c, (trial->rank + size - 1) % size), CASE_TAG_RESULT,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    bool same = 0 == memcmp(result, theirs, trial->output.bytes);
    free(theirs);
    return same;
}

const char *trial_check(trial_t *trial)
{
    uint8_t *sent = buffer_take(&trial->send);
    uint8_t *result = buffer_take(&trial->recv);
    bool agreed = matches_neighbour(trial, result);

    const char *problem = NULL;
    if (NULL != trial->problem) {
        problem = trial->problem;
    } else if (!trial->recv_in_place && !matches_model(trial, result)) {
        problem = "wrong result";
    } else if (!agreed) {
        problem = "the bits of the result differ between ranks";
    } else if (!buffer_is_blank(&trial->recv)) {
        problem = "a gap or guard of the receive buffer was written";
    } else if (!buffer_is_blank(&trial->send)
               || (!trial->send_in_place
                   && 0 != memcmp(sent, trial->input.data, trial->input.bytes))) {
        problem = "the send buffer was written";
    }
    free(sent);
    free(result);
    return problem;
}
