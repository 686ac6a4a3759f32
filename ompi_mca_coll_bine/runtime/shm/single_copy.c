/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/shm/single_copy.h"

#include "plan/team.h"
#include "runtime/shm/remote.h"

#ifdef __SSE2__
#    include <emmintrin.h>
#endif

#define UNCACHED_BYTES (4 * BINE_MIB)

/* Still in a cache when it is reduced. */
#define LONGEST_PIECE_BYTES (2 * BINE_MIB)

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

/* An own block this long would only push the others' out of the cache, so it goes past it. */
static void copy_own_block(bine_task_t *task, char *to, const char *from, size_t units)
{
#ifdef __SSE2__
    size_t bytes = units * task->unit_bytes;
    if (bytes >= UNCACHED_BYTES && to != from) {
        size_t done = -(uintptr_t) to % BINE_CACHE_LINE;
        memcpy(to, from, done);
        for (; done + sizeof(__m128i) <= bytes; done += sizeof(__m128i)) {
            _mm_stream_si128((__m128i *) (to + done),
                             _mm_loadu_si128((const __m128i *) (from + done)));
        }
        _mm_sfence();
        memcpy(to + done, from + done, bytes - done);
        return;
    }
#endif
    bine_task_copy(task, to, from, units);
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
    copy_own_block(task, task->output + own.offset * task->unit_bytes, task->input, own.length);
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
    copy_own_block(task, task->output + own.offset, task->input + own.offset, own.length);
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

/* Where a reduction's pieces arrive, and where those results go that must not go to the output. */
typedef struct room_t {
    bine_slot_t offers;
    char *arrival;
    char *spare;
    size_t units; /* in a piece */
} room_t;

/* Once all have made their offers, nobody reads this member's cells any more. */
static room_t clear_room(bine_task_t *task, bool needs_spare)
{
    bine_shm_t *shm = task->shm;
    bine_slot_t offers = bine_remote_offer(task);
    for (int member = 0; member < shm->size; ++member) {
        bine_remote_await(task, offers, member);
    }
    bine_ring_t *ring = bine_shm_ring(shm, shm->me);
    size_t bytes = needs_spare ? sizeof(ring->cells) / 2 : sizeof(ring->cells);
    return (room_t){offers, ring->cells, ring->cells + bytes, bytes / task->unit_bytes};
}

/* Cuts the next piece off a range. False once there is none. */
static bool take_piece(const room_t *room, bine_range_t *rest, bine_range_t *piece)
{
    *piece = (bine_range_t){rest->offset, bine_min_size(room->units, rest->length)};
    *rest = (bine_range_t){bine_range_end(*piece), rest->length - piece->length};
    return 0 != piece->length;
}

static char *at(const bine_task_t *task, char *buffer, size_t offset)
{
    return buffer + offset * task->unit_bytes;
}

/* That saves a tenth of the time, but swaps the operands. */
static bool lands_in_result(const bine_task_t *task, const char *partial, const char *result)
{
    return MPI_SUM == task->op && partial != result;
}

/* Adds the others' inputs to this member's, starting with the next member. */
static void reduce_piece(bine_task_t *task, const room_t *room, bine_range_t piece, char *result)
{
    char *partial = at(task, task->input, piece.offset);
    for (int turn = 1; turn < task->shm->size; ++turn) {
        char *arrival = lands_in_result(task, partial, result) ? result : room->arrival;
        read_input(task, arrival, room->offers, bine_task_member(task, task->shm->me, turn), piece);
        bine_task_combine(task, result, arrival, partial, piece.length);
        partial = result;
    }
}

static void reduce_range(bine_task_t *task, const room_t *room, bine_range_t range, char *result)
{
    /* In a pair such a sum needs no room, and every system call costs. */
    room_t own = *room;
    if (2 == task->shm->size
        && lands_in_result(task, at(task, task->input, range.offset), result)) {
        own.units = LONGEST_PIECE_BYTES / task->unit_bytes;
    }
    for (bine_range_t rest = range, piece; take_piece(&own, &rest, &piece);) {
        reduce_piece(task, room, piece, at(task, result, piece.offset - range.offset));
    }
}

static bool peer_is_in_place(bine_task_t *task, const room_t *room)
{
    bine_remote_t peer = bine_remote_await(task, room->offers, 1 - task->shm->me);
    return peer.input == peer.output;
}

/* A member offers its slice only once it has read all that it needs, so in place is safe too. */
static void allreduce_in_slices(bine_task_t *task, const room_t *room)
{
    bine_task_slice(task);
    bine_range_t own = bine_task_block(task, task->shm->me);
    reduce_range(task, room, own, at(task, task->output, own.offset));
    task->input = at(task, task->output, own.offset);
    bine_single_copy_allgather(task);
}

void bine_single_copy_allreduce(bine_task_t *task)
{
    room_t room = clear_room(task, false);
    allreduce_in_slices(task, &room);
}

/*
 * Both reduce everything, each slice with the operands in its owner's order. That is twice the
 * arithmetic, but one exchange, and neither reads what the other has only just written.
 */
void bine_single_copy_allreduce_pair(bine_task_t *task)
{
    room_t room = clear_room(task, false);
    if (task->input == task->output || peer_is_in_place(task, &room)) {
        allreduce_in_slices(task, &room);
        return;
    }
    int peer = 1 - task->shm->me;
    bool arrives_at_once = task->count <= room.units;
    if (arrives_at_once) {
        read_input(task, room.arrival, room.offers, peer, (bine_range_t){0, task->count});
    }
    bine_task_slice(task);
    for (int owner = 0; owner < 2; ++owner) {
        for (bine_range_t rest = bine_task_block(task, owner), piece;
             take_piece(&room, &rest, &piece);) {
            char *mine = at(task, task->input, piece.offset);
            char *theirs = at(task, room.arrival, arrives_at_once ? piece.offset : 0);
            if (!arrives_at_once) {
                read_input(task, theirs, room.offers, peer, piece);
            }
            bine_task_combine(task, at(task, task->output, piece.offset),
                              owner == peer ? mine : theirs, owner == peer ? theirs : mine,
                              piece.length);
        }
    }
    bine_remote_withdraw(task, BINE_NOBODY);
}

void bine_single_copy_reduce_scatter(bine_task_t *task)
{
    bool in_place = task->input == task->output;
    room_t room = clear_room(task, in_place);
    bine_range_t own = bine_task_block(task, task->shm->me);
    if (!in_place) {
        reduce_range(task, &room, own, task->output);
        bine_remote_withdraw(task, BINE_NOBODY);
        return;
    }
    /* The output overlays what others still read, so the result waits in this member's block. */
    for (bine_range_t rest = own, piece; take_piece(&room, &rest, &piece);) {
        reduce_piece(task, &room, piece, room.spare);
        bine_task_copy(task, at(task, task->input, piece.offset), room.spare, piece.length);
    }
    bine_remote_withdraw(task, BINE_NOBODY);
    memmove(task->output, at(task, task->input, own.offset), own.length * task->unit_bytes);
}

/* The root reduces two thirds. The other member reduces one, since it must also write it back. */
void bine_single_copy_reduce_pair(bine_task_t *task)
{
    size_t cell = bine_max_size(BINE_SHM_CELL_BYTES / task->unit_bytes, 1);
    size_t third = task->count / 3 / cell * cell;
    bool is_root = task->shm->me == task->root;
    room_t room = clear_room(task, !is_root);
    if (is_root) {
        reduce_range(task, &room, (bine_range_t){third, task->count - third},
                     at(task, task->output, third));
    } else {
        char *result = peer_is_in_place(task, &room) ? room.arrival : room.spare;
        for (bine_range_t rest = {0, third}, piece; take_piece(&room, &rest, &piece);) {
            /* The operands are in the order that the root would have. */
            read_input(task, room.arrival, room.offers, task->root, piece);
            bine_task_combine(task, result, at(task, task->input, piece.offset), room.arrival,
                              piece.length);
            write_output(task, result, room.offers, task->root, piece);
        }
    }
    bine_remote_withdraw(task, BINE_NOBODY);
}
