/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Members publish the address of a buffer, copy to or from each other's, and then wait until all
 * are done with theirs. The copies are shared out so that no core does all of them. Units are
 * bytes.
 */

#include "shm/single_copy.h"

#include "plan/team.h"

#include <sys/uio.h>

/* The kernel stops a call a little short of 2 GiB. */
#define LONGEST_COPY_BYTES (1024 * BINE_MIB)

static bine_slot_t announce(bine_shm_t *shm, const void *value, size_t bytes)
{
    bine_slot_t slot = bine_shm_step(shm, bytes);
    memcpy(bine_shm_claim(shm, slot), value, bytes);
    bine_shm_publish(shm, slot);
    return slot;
}

static bine_slot_t offer(bine_task_t *task, const void *address)
{
    return announce(task->shm, &address, sizeof(address));
}

static char *offered_by(bine_task_t *task, bine_slot_t slot, int member)
{
    char *address;
    memcpy(&address, bine_shm_await(task->shm, slot, member), sizeof(address));
    return address;
}

/* Copies between `local` and a range of a member's buffer. */
static void copy_with(bine_task_t *task, bool writes, char *local, char *remote, int member,
                      bine_range_t range)
{
    pid_t process = bine_shm_ring(task->shm, member)->process;
    range.offset *= task->unit_bytes;
    range.length *= task->unit_bytes;
    for (size_t done = 0; done < range.length; done += LONGEST_COPY_BYTES) {
        size_t bytes = bine_min_size(range.length - done, LONGEST_COPY_BYTES);
        struct iovec here = {local + done, bytes};
        struct iovec there = {remote + range.offset + done, bytes};
        if ((ssize_t) bytes
            != (writes ? process_vm_writev : process_vm_readv)(process, &here, 1, &there, 1, 0)) {
            bine_task_fail(task, MPI_ERR_BUFFER);
        }
    }
}

static void transfer(bine_task_t *task, bool writes, char *local, bine_slot_t offered, int member,
                     bine_range_t range)
{
    copy_with(task, writes, local, offered_by(task, offered, member), member, range);
}

/* Says that this member is done, and waits for one that used its buffer, or for all. */
static void withdraw(bine_task_t *task, int user)
{
    bine_shm_t *shm = task->shm;
    bine_slot_t slot = announce(shm, &task->error, sizeof(task->error));
    for (int member = 0; member < shm->size; ++member) {
        if (BINE_NOBODY == user || member == user) {
            int error;
            memcpy(&error, bine_shm_await(shm, slot, member), sizeof(error));
            bine_task_fail(task, error);
        }
    }
}

static int user_of_rooted_buffer(const bine_task_t *task)
{
    return task->shm->me == task->root ? BINE_NOBODY : task->shm->me;
}

bool bine_single_copy_works(bine_shm_t *shm, bool allowed)
{
    bine_task_t task = {.shm = shm, .unit_bytes = 1, .error = allowed ? OMPI_SUCCESS : OMPI_ERROR};
    pid_t own = bine_shm_ring(shm, shm->me)->process;
    int next = bine_task_member(&task, shm->me, 1);
    bine_slot_t slot = offer(&task, &own);
    if (allowed) {
        pid_t found = 0;
        transfer(&task, false, (char *) &found, slot, next, (bine_range_t){0, sizeof(found)});
        if (found != bine_shm_ring(shm, next)->process) {
            bine_task_fail(&task, OMPI_ERROR);
        } else {
            transfer(&task, true, (char *) &found, slot, next, (bine_range_t){0, sizeof(found)});
        }
    }
    withdraw(&task, BINE_NOBODY);
    return OMPI_SUCCESS == task.error;
}

void bine_single_copy_allgather(bine_task_t *task)
{
    int me = task->shm->me;
    bine_slot_t slot = offer(task, task->input);
    bine_range_t own = bine_task_block(task, me);
    bine_task_copy(task, task->output + own.offset, task->input, own.length);
    for (int turn = 1; turn < task->shm->size; ++turn) {
        int member = bine_task_member(task, me, -turn);
        bine_range_t block = bine_task_block(task, member);
        transfer(task, false, task->output + block.offset, slot, member,
                 (bine_range_t){0, block.length});
    }
    withdraw(task, BINE_NOBODY);
}

void bine_single_copy_alltoall(bine_task_t *task)
{
    int me = task->shm->me;
    bine_slot_t slot = offer(task, task->input);
    bine_range_t own = bine_task_block(task, me);
    bine_task_copy(task, task->output + own.offset, task->input + own.offset, own.length);
    for (int turn = 1; turn < task->shm->size; ++turn) {
        int member = bine_task_member(task, me, -turn);
        transfer(task, false, task->output + bine_task_block(task, member).offset, slot, member,
                 own);
    }
    withdraw(task, BINE_NOBODY);
}

/* The root writes the first p-th of the vector to each member, which reads the rest. */
void bine_single_copy_bcast(bine_task_t *task)
{
    bine_shm_t *shm = task->shm;
    bool is_root = shm->me == task->root;
    size_t share = task->count / (size_t) shm->size;
    bine_slot_t slot = offer(task, is_root ? task->input : task->output);
    for (int turn = 1; is_root && turn < shm->size; ++turn) {
        transfer(task, true, task->input, slot, bine_task_member(task, shm->me, turn),
                 (bine_range_t){0, share});
    }
    if (!is_root) {
        transfer(task, false, task->output + share * task->unit_bytes, slot, task->root,
                 (bine_range_t){share, task->count - share});
    }
    withdraw(task, is_root ? BINE_NOBODY : task->root);
}

void bine_single_copy_gather(bine_task_t *task)
{
    bine_slot_t slot = offer(task, task->output);
    bine_range_t own = bine_task_block(task, task->shm->me);
    if (task->shm->me == task->root) {
        bine_task_copy(task, task->output + own.offset, task->input, own.length);
    } else {
        transfer(task, true, task->input, slot, task->root, own);
    }
    withdraw(task, user_of_rooted_buffer(task));
}

void bine_single_copy_scatter(bine_task_t *task)
{
    bine_slot_t slot = offer(task, task->input);
    bine_range_t own = bine_task_block(task, task->shm->me);
    if (task->shm->me == task->root) {
        bine_task_copy(task, task->output, task->input + own.offset, own.length);
    } else {
        transfer(task, false, task->output, slot, task->root, own);
    }
    withdraw(task, user_of_rooted_buffer(task));
}

/* The root reduces two thirds. The other member reduces one, since it must also write it back. */
void bine_single_copy_reduce_pair(bine_task_t *task)
{
    bine_shm_t *shm = task->shm;
    int peer = 1 - shm->me;
    bool is_root = shm->me == task->root;
    char *output = offered_by(task, offer(task, task->output), task->root);
    char *peer_input = offered_by(task, offer(task, task->input), peer);
    char *scratch = bine_shm_ring(shm, shm->me)->scratch;

    size_t end = is_root ? task->count : task->count / 3;
    bine_range_t piece = {is_root ? task->count / 3 : 0, 0};
    for (; piece.offset < end; piece.offset += piece.length) {
        piece.length = bine_min_size(BINE_SHM_STEP_BYTES / task->unit_bytes, end - piece.offset);
        size_t offset = piece.offset * task->unit_bytes;
        char *result = is_root ? task->output + offset : scratch;
        char *arrival = task->input == task->output ? scratch : result;
        copy_with(task, false, arrival, peer_input, peer, piece);
        bine_task_combine(task, result, arrival, task->input + offset, piece.length);
        if (!is_root) {
            copy_with(task, true, result, output, peer, piece);
        }
    }
    withdraw(task, BINE_NOBODY);
}
