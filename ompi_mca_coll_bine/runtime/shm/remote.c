/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/shm/remote.h"

#include "plan/team.h"

#include <sys/uio.h>

/* The kernel stops a call a little short of 2 GiB. */
#define LONGEST_COPY_BYTES (1024 * BINE_MIB)

bine_slot_t bine_remote_offer(bine_task_t *task)
{
    bine_remote_t own = {task->shm->process, task->input, task->output};
    return bine_shm_announce(task->shm, &own, sizeof(own));
}

bine_remote_t bine_remote_await(bine_task_t *task, bine_slot_t offers, int member)
{
    bine_remote_t remote;
    memcpy(&remote, bine_shm_await(task->shm, offers, member), sizeof(remote));
    return remote;
}

static void copy(bine_task_t *task, bool writes, char *local, pid_t process, char *buffer,
                 bine_range_t range)
{
    range.offset *= task->unit_bytes;
    range.length *= task->unit_bytes;
    for (size_t done = 0; done < range.length; done += LONGEST_COPY_BYTES) {
        size_t bytes = bine_min_size(range.length - done, LONGEST_COPY_BYTES);
        struct iovec here = {local + done, bytes};
        struct iovec there = {buffer + range.offset + done, bytes};
        if ((ssize_t) bytes
            != (writes ? process_vm_writev : process_vm_readv)(process, &here, 1, &there, 1, 0)) {
            bine_task_fail(task, MPI_ERR_BUFFER);
        }
    }
}

void bine_remote_read(bine_task_t *task, char *local, pid_t process, char *buffer,
                      bine_range_t range)
{
    copy(task, false, local, process, buffer, range);
}

void bine_remote_write(bine_task_t *task, char *local, pid_t process, char *buffer,
                       bine_range_t range)
{
    copy(task, true, local, process, buffer, range);
}

void bine_remote_withdraw(bine_task_t *task, int user)
{
    bine_shm_t *shm = task->shm;
    bine_slot_t slot = bine_shm_announce(shm, &task->error, sizeof(task->error));
    for (int member = 0; member < shm->size; ++member) {
        if (BINE_NOBODY == user || member == user) {
            int error;
            memcpy(&error, bine_shm_await(shm, slot, member), sizeof(error));
            bine_task_fail(task, error);
        }
    }
}

bool bine_remote_works(bine_shm_t *shm, bool allowed)
{
    pid_t own = shm->process;
    bine_task_t task = {.shm = shm,
                        .input = (char *) &own,
                        .unit_bytes = 1,
                        .error = allowed ? OMPI_SUCCESS : OMPI_ERROR};
    bine_slot_t offers = bine_remote_offer(&task);
    if (allowed) {
        bine_remote_t next = bine_remote_await(&task, offers, bine_task_member(&task, shm->me, 1));
        pid_t found = 0;
        bine_range_t whole = {0, sizeof(found)};
        bine_remote_read(&task, (char *) &found, next.process, next.input, whole);
        if (found != next.process) {
            bine_task_fail(&task, OMPI_ERROR);
        } else {
            bine_remote_write(&task, (char *) &found, next.process, next.input, whole);
        }
    }
    bine_remote_withdraw(&task, BINE_NOBODY);
    return OMPI_SUCCESS == task.error;
}
