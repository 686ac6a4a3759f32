/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/shm/movement.h"

#include "plan/team.h"

/* Each member relays to at most this many, so that no cache line has hundreds of readers. */
#define FAN_OUT 16

void bine_shm_bcast(bine_task_t *task)
{
    bine_shm_t *shm = task->shm;
    int place = bine_task_member(task, shm->me, -task->root);
    int parent = bine_task_member(task, task->root, 0 == place ? 0 : (place - 1) / FAN_OUT);
    bool relays = place * FAN_OUT + 1 < shm->size;
    size_t chunk = bine_task_chunk(task, task->count);

    for (size_t done = 0; done < task->count; done += chunk) {
        size_t units = bine_min_size(chunk, task->count - done);
        size_t offset = done * task->unit_bytes;
        bine_slot_t slot = bine_shm_step(shm, units * task->unit_bytes);
        const char *data = 0 == place ? task->input + offset : bine_shm_await(shm, slot, parent);
        if (relays) {
            bine_task_publish(task, slot, data, units);
        }
        if (0 != place) {
            bine_task_copy(task, task->output + offset, data, units);
        }
    }
}

void bine_shm_collect(bine_task_t *task, int root, size_t done, size_t piece, const char *own)
{
    bine_shm_t *shm = task->shm;
    bine_slot_t slot = bine_shm_step(shm, piece * task->unit_bytes);
    if (shm->me != root) {
        bine_task_publish(task, slot, own, bine_task_piece(task, shm->me, done, piece).length);
    }
    for (int turn = 0; turn < shm->size && (BINE_NOBODY == root || shm->me == root); ++turn) {
        int member = bine_task_member(task, shm->me, -turn);
        bine_range_t range = bine_task_piece(task, member, done, piece);
        if (0 != range.length) {
            bine_task_copy(task, task->output + range.offset * task->unit_bytes,
                           0 == turn ? own : bine_shm_await(shm, slot, member), range.length);
        }
    }
}

static void collect_blocks(bine_task_t *task, int root)
{
    size_t longest = bine_task_longest_block(task);
    size_t chunk = bine_task_chunk(task, longest);
    for (size_t done = 0; done < longest; done += chunk) {
        bine_shm_collect(task, root, done, bine_min_size(chunk, longest - done),
                         task->input + done);
    }
}

void bine_shm_allgather(bine_task_t *task)
{
    collect_blocks(task, BINE_NOBODY);
}

void bine_shm_gather(bine_task_t *task)
{
    collect_blocks(task, task->root);
}

static void store_piece(bine_task_t *task, void *context, int source, char *piece, size_t done,
                        size_t units)
{
    (void) context;
    bine_task_copy(task, task->output + (size_t) source * task->count + done, piece, units);
}

void bine_shm_alltoall(bine_task_t *task)
{
    size_t chunk = bine_task_chunk(task, task->count);
    for (size_t done = 0; done < task->count; done += chunk) {
        bine_shm_deal(task, done, bine_min_size(chunk, task->count - done), store_piece, NULL);
    }
    size_t own = (size_t) task->shm->me * task->count;
    bine_task_copy(task, task->output + own, task->input + own, task->count);
}

/* The root streams the others' blocks, from the next member's on, and each reads its stretch. */
void bine_shm_scatter(bine_task_t *task)
{
    bine_shm_t *shm = task->shm;
    int place = bine_task_member(task, shm->me, -task->root);
    size_t total = task->count * (size_t) shm->size;
    size_t length = total - task->count;
    size_t chunk = bine_task_chunk(task, length);

    for (size_t done = 0; done < length; done += chunk) {
        size_t end = bine_min_size(done + chunk, length);
        bine_slot_t slot = bine_shm_step(shm, end - done);
        if (0 == place) {
            size_t start = ((size_t) task->root + 1) * task->count + done;
            start -= start >= total ? total : 0;
            size_t before_wrap = bine_min_size(end - done, total - start);
            char *payload = bine_shm_claim(shm, slot);
            bine_task_copy(task, payload, task->input + start, before_wrap);
            bine_task_copy(task, payload + before_wrap, task->input, end - done - before_wrap);
            bine_shm_publish(shm, slot);
            continue;
        }
        size_t own = (size_t) (place - 1) * task->count;
        size_t from = bine_max_size(done, own);
        size_t to = bine_min_size(end, own + task->count);
        if (from < to) {
            bine_task_copy(task, task->output + (from - own),
                           bine_shm_await(shm, slot, task->root) + (from - done), to - from);
        }
    }
    if (0 == place) {
        bine_task_copy(task, task->output, task->input + (size_t) shm->me * task->count,
                       task->count);
    }
}
