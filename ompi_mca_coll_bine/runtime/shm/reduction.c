/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/shm/reduction.h"

#include "patterns/node.h"
#include "patterns/recursive_exchange.h"
#include "plan/team.h"
#include "runtime/shm/movement.h"

/* The members that stand for the others in a recursive exchange, spread evenly. */
typedef struct core_t {
    int size;
    int surplus;
} core_t;

static inline int core_member(core_t core, int index)
{
    return 0 == core.surplus ? index : index + index * core.surplus / core.size;
}

/* One step among `count` members of the core. All fold from the last to the first. */
static inline void exchange(bine_task_t *task, bine_slot_t slot, core_t core, int first, int stride,
                            int count, char *result, size_t units)
{
    bine_shm_t *shm = task->shm;
    char *partial = bine_shm_await(shm, slot, core_member(core, first + (count - 1) * stride));
    for (int i = count - 2; i >= 0; --i) {
        bine_task_combine(task, result,
                          bine_shm_await(shm, slot, core_member(core, first + i * stride)), partial,
                          units);
        partial = result;
    }
}

/* For more members than one step can take: a tree of flags. */
static void exchange_in_steps(bine_task_t *task, char *own, char *result, size_t units)
{
    bine_shm_t *shm = task->shm;
    size_t bytes = units * task->unit_bytes;
    core_t core = {.size = bine_recursive_exchange_size(shm->size, BINE_SHM_RADIX)};
    core.surplus = shm->size - core.size;
    int index = ((shm->me + 1) * core.size - 1) / shm->size;
    bool is_surplus = core_member(core, index) != shm->me;
    bool has_surplus = !is_surplus && core_member(core, index + 1) == shm->me + 2;

    bine_slot_t slot = bine_shm_step(shm, bytes);
    if (is_surplus) {
        bine_task_publish(task, slot, own, units);
    } else if (has_surplus) {
        bine_task_combine(task, result, own, bine_shm_await(shm, slot, shm->me + 1), units);
        own = result;
    }

    for (int stride = 1, count; stride < core.size; stride *= count) {
        count = bine_min(BINE_SHM_RADIX, core.size / stride);
        slot = bine_shm_step(shm, bytes);
        if (!is_surplus) {
            bine_task_publish(task, slot, own, units);
            exchange(task, slot, core, index - index / stride % count * stride, stride, count,
                     result, units);
            own = result;
        }
    }

    slot = bine_shm_step(shm, bytes);
    if (is_surplus) {
        bine_task_copy(task, result, bine_shm_await(shm, slot, shm->me - 1), units);
    } else if (has_surplus) {
        bine_task_publish(task, slot, result, units);
    }
}

static void allreduce_whole(bine_task_t *task)
{
    bine_shm_t *shm = task->shm;
    size_t chunk = bine_task_chunk(task, task->count);
    for (size_t done = 0; done < task->count; done += chunk) {
        size_t units = bine_min_size(chunk, task->count - done);
        char *own = task->input + done * task->unit_bytes;
        char *result = task->output + done * task->unit_bytes;
        if (1 == shm->size) {
            bine_task_copy(task, result, own, units);
            continue;
        }
        if (shm->size > BINE_SHM_RADIX) {
            exchange_in_steps(task, own, result, units);
            continue;
        }
        bine_slot_t slot = bine_shm_step(shm, units * task->unit_bytes);
        bine_task_publish(task, slot, own, units);
        exchange(task, slot, (core_t){shm->size, 0}, 0, 1, shm->size, result, units);
    }
}

/* Up a k-nomial tree. Each member publishes once, so the whole tree fits one step. */
static void reduce_whole(bine_task_t *task)
{
    bine_shm_t *shm = task->shm;
    int place = bine_task_member(task, shm->me, -task->root);
    size_t chunk = bine_task_chunk(task, task->count);
    for (size_t done = 0; done < task->count; done += chunk) {
        size_t units = bine_min_size(chunk, task->count - done);
        bine_slot_t slot = bine_shm_step(shm, units * task->unit_bytes);
        char *partial = task->input + done * task->unit_bytes;
        char *result =
            0 == place ? task->output + done * task->unit_bytes : bine_shm_claim(shm, slot);

        for (int width = 1; width < shm->size && 0 == (place & (width * BINE_SHM_RADIX - 1));
             width *= BINE_SHM_RADIX) {
            for (int child = place + (BINE_SHM_RADIX - 1) * width; child > place; child -= width) {
                if (child < shm->size) {
                    bine_task_combine(
                        task, result,
                        bine_shm_await(shm, slot, bine_task_member(task, task->root, child)),
                        partial, units);
                    partial = result;
                }
            }
        }
        if (0 != place) {
            bine_task_publish(task, slot, partial, units);
        } else {
            bine_task_copy(task, result, partial, units);
        }
    }
}

/* A piece of this member's block, as the others' contributions are added to it. */
typedef struct sum_t {
    char *partial;
    char *result;
} sum_t;

static void add_piece(bine_task_t *task, void *context, int source, char *piece, size_t done,
                      size_t units)
{
    (void) source;
    (void) done;
    sum_t *sum = context;
    bine_task_combine(task, sum->result, piece, sum->partial, units);
    sum->partial = sum->result;
}

/* Reduces one piece of this member's block into `result`, and returns where it is. */
static char *reduce_piece(bine_task_t *task, size_t done, size_t piece, char *result)
{
    size_t own = bine_task_piece(task, task->shm->me, done, piece).offset;
    sum_t sum = {task->input + own * task->unit_bytes, result};
    bine_shm_deal(task, done, piece, add_piece, &sum);
    return sum.partial;
}

/* A reduce-scatter, and a gather at the root or at all, piece by piece while it is in the cache. */
static void reduce_in_slices(bine_task_t *task, int root)
{
    bine_shm_t *shm = task->shm;
    bine_task_slice(task);
    size_t longest = bine_task_longest_block(task);
    size_t chunk = bine_task_chunk(task, longest);
    bool has_output = BINE_NOBODY == root || shm->me == root;
    char *scratch = bine_shm_ring(shm, shm->me)->scratch;

    for (size_t done = 0; done < longest; done += chunk) {
        size_t piece = bine_min_size(chunk, longest - done);
        size_t own = bine_task_piece(task, shm->me, done, piece).offset * task->unit_bytes;
        bine_shm_collect(
            task, root, done, piece,
            reduce_piece(task, done, piece, has_output ? task->output + own : scratch));
    }
}

static bool is_for_slices(const bine_task_t *task)
{
    return task->count * task->unit_bytes > BINE_SHM_SHORT_BYTES;
}

void bine_shm_allreduce(bine_task_t *task)
{
    if (is_for_slices(task)) {
        reduce_in_slices(task, BINE_NOBODY);
    } else {
        allreduce_whole(task);
    }
}

void bine_shm_reduce(bine_task_t *task)
{
    /* Between two, one publishes while the other reduces, which is as even as it gets. */
    if (is_for_slices(task) && task->shm->size > 2) {
        reduce_in_slices(task, task->root);
    } else {
        reduce_whole(task);
    }
}

void bine_shm_reduce_scatter(bine_task_t *task)
{
    size_t longest = bine_task_longest_block(task);
    size_t chunk = bine_task_chunk(task, longest);
    /* In place, the output overlays pieces that are handed out only later in the same round. */
    bool in_place = task->input == task->output;
    char *scratch = bine_shm_ring(task->shm, task->shm->me)->scratch;

    for (size_t done = 0; done < longest; done += chunk) {
        size_t piece = bine_min_size(chunk, longest - done);
        char *output = task->output + done * task->unit_bytes;
        char *sum = reduce_piece(task, done, piece, in_place ? scratch : output);
        bine_task_copy(task, output, sum, bine_task_piece(task, task->shm->me, done, piece).length);
    }
}
