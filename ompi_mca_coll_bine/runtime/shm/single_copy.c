/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/shm/single_copy.h"

#include "plan/team.h"
#include "runtime/shm/remote.h"

static void read_input(bine_task_t *task, char *local, bine_slot_t offers, int member,
                       bine_range_t range)
{
    bine_remote_t remote = bine_remote_await(task, offers, member);
    bine_remote_read(task, local, remote.process, remote.input, range);
}

static void write_output(bine_task_t *task, char *local, bine_slot_t offers, int member,
                         bine_range_t range)
{
    bine_remote_t remote = bine_remote_await(task, offers, member);
    bine_remote_write(task, local, remote.process, remote.output, range);
}

static int user_of_rooted_buffer(const bine_task_t *task)
{
    return task->shm->me == task->root ? BINE_NOBODY : task->shm->me;
}

void bine_single_copy_allgather(bine_task_t *task)
{
    int me = task->shm->me;
    bine_slot_t offers = bine_remote_offer(task);
    bine_range_t own = bine_task_block(task, me);
    bine_task_copy(task, task->output + own.offset * task->unit_bytes, task->input, own.length);
    for (int turn = 1; turn < task->shm->size; ++turn) {
        int member = bine_task_member(task, me, -turn);
        bine_range_t block = bine_task_block(task, member);
        read_input(task, task->output + block.offset * task->unit_bytes, offers, member,
                   (bine_range_t){0, block.length});
    }
    bine_remote_withdraw(task, BINE_NOBODY);
}

void bine_single_copy_alltoall(bine_task_t *task)
{
    int me = task->shm->me;
    bine_slot_t offers = bine_remote_offer(task);
    bine_range_t own = bine_task_block(task, me);
    bine_task_copy(task, task->output + own.offset, task->input + own.offset, own.length);
    for (int turn = 1; turn < task->shm->size; ++turn) {
        int member = bine_task_member(task, me, -turn);
        read_input(task, task->output + bine_task_block(task, member).offset, offers, member, own);
    }
    bine_remote_withdraw(task, BINE_NOBODY);
}

/* The root writes the first p-th of the vector to each member, which reads the rest. */
void bine_single_copy_bcast(bine_task_t *task)
{
    bine_shm_t *shm = task->shm;
    bool is_root = shm->me == task->root;
    size_t share = task->count / (size_t) shm->size;
    bine_slot_t offers = bine_remote_offer(task);
    for (int turn = 1; is_root && turn < shm->size; ++turn) {
        write_output(task, task->input, offers, bine_task_member(task, shm->me, turn),
                     (bine_range_t){0, share});
    }
    if (!is_root) {
        read_input(task, task->output + share * task->unit_bytes, offers, task->root,
                   (bine_range_t){share, task->count - share});
    }
    bine_remote_withdraw(task, is_root ? BINE_NOBODY : task->root);
}

void bine_single_copy_gather(bine_task_t *task)
{
    bine_slot_t offers = bine_remote_offer(task);
    bine_range_t own = bine_task_block(task, task->shm->me);
    if (task->shm->me == task->root) {
        bine_task_copy(task, task->output + own.offset, task->input, own.length);
    } else {
        write_output(task, task->input, offers, task->root, own);
    }
    bine_remote_withdraw(task, user_of_rooted_buffer(task));
}

void bine_single_copy_scatter(bine_task_t *task)
{
    bine_slot_t offers = bine_remote_offer(task);
    bine_range_t own = bine_task_block(task, task->shm->me);
    if (task->shm->me == task->root) {
        bine_task_copy(task, task->output, task->input + own.offset, own.length);
    } else {
        read_input(task, task->output, offers, task->root, own);
    }
    bine_remote_withdraw(task, user_of_rooted_buffer(task));
}

static bine_range_t piece_of(const bine_task_t *task, bine_range_t range, size_t done)
{
    size_t units = bine_min_size(BINE_SHM_STEP_BYTES / task->unit_bytes, range.length - done);
    return (bine_range_t){range.offset + done, units};
}

/* A second scratch: the room of a step in which nobody publishes. */
static char *take_spare_room(bine_shm_t *shm)
{
    return bine_shm_claim(shm, bine_shm_step(shm, BINE_SHM_STEP_BYTES));
}

/* Adds the others' inputs to this member's, starting with the next member. */
static void reduce_piece(bine_task_t *task, bine_slot_t offers, bine_range_t piece, char *result)
{
    bine_shm_t *shm = task->shm;
    char *arrival = bine_shm_ring(shm, shm->me)->scratch;
    char *partial = task->input + piece.offset * task->unit_bytes;
    for (int turn = 1; turn < shm->size; ++turn) {
        read_input(task, arrival, offers, bine_task_member(task, shm->me, turn), piece);
        bine_task_combine(task, result, arrival, partial, piece.length);
        partial = result;
    }
}

static void reduce_range(bine_task_t *task, bine_slot_t offers, bine_range_t range, char *result)
{
    for (size_t done = 0; done < range.length; done += piece_of(task, range, done).length) {
        reduce_piece(task, offers, piece_of(task, range, done), result + done * task->unit_bytes);
    }
}

/* A member offers its slice only once it has read all that it needs, so in place is safe too. */
void bine_single_copy_allreduce(bine_task_t *task)
{
    bine_task_slice(task);
    bine_range_t own = bine_task_block(task, task->shm->me);
    char *slice = task->output + own.offset * task->unit_bytes;
    reduce_range(task, bine_remote_offer(task), own, slice);
    task->input = slice;
    bine_single_copy_allgather(task);
}

void bine_single_copy_reduce_scatter(bine_task_t *task)
{
    char *spare = take_spare_room(task->shm);
    bine_slot_t offers = bine_remote_offer(task);
    bine_range_t own = bine_task_block(task, task->shm->me);
    if (task->input != task->output) {
        reduce_range(task, offers, own, task->output);
        bine_remote_withdraw(task, BINE_NOBODY);
        return;
    }
    /* The output overlays what others still read, so the result waits in this member's block. */
    for (size_t done = 0; done < own.length; done += piece_of(task, own, done).length) {
        bine_range_t piece = piece_of(task, own, done);
        reduce_piece(task, offers, piece, spare);
        bine_task_copy(task, task->input + piece.offset * task->unit_bytes, spare, piece.length);
    }
    bine_remote_withdraw(task, BINE_NOBODY);
    memmove(task->output, task->input + own.offset * task->unit_bytes,
            own.length * task->unit_bytes);
}

/* Does the root's arithmetic for it, with the operands in the root's order. */
static void reduce_for_root(bine_task_t *task, bine_remote_t root, bine_range_t range, char *spare)
{
    char *arrival = bine_shm_ring(task->shm, task->shm->me)->scratch;
    char *result = root.input == root.output ? arrival : spare;
    for (size_t done = 0; done < range.length; done += piece_of(task, range, done).length) {
        bine_range_t piece = piece_of(task, range, done);
        bine_remote_read(task, arrival, root.process, root.input, piece);
        bine_task_combine(task, result, task->input + piece.offset * task->unit_bytes, arrival,
                          piece.length);
        bine_remote_write(task, result, root.process, root.output, piece);
    }
}

/* The root reduces two thirds. The other member reduces one, since it must also write it back. */
void bine_single_copy_reduce_pair(bine_task_t *task)
{
    size_t cell = bine_max_size(BINE_SHM_CELL_BYTES / task->unit_bytes, 1);
    size_t third = task->count / 3 / cell * cell;
    char *spare = take_spare_room(task->shm);
    bine_slot_t offers = bine_remote_offer(task);
    if (task->shm->me == task->root) {
        reduce_range(task, offers, (bine_range_t){third, task->count - third},
                     task->output + third * task->unit_bytes);
    } else {
        reduce_for_root(task, bine_remote_await(task, offers, task->root), (bine_range_t){0, third},
                        spare);
    }
    bine_remote_withdraw(task, BINE_NOBODY);
}
