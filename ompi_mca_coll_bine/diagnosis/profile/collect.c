/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/profile/collect.h"

#include "core/plan/arithmetic.h"
#include "diagnosis/profile/output.h"
#include "diagnosis/profile/timer.h"
#include "engine/settings.h"

#include <math.h>
#include <string.h>
#include <unistd.h>
#include <stdlib.h>

#define CHILDREN 16
#define RANKS_PER_PIECE (sizeof(bine_profile_row_t) / sizeof(bine_profile_rank_t))
#define POLL_SECONDS 0.005

/* All messages have one length, so a receiver keeps up with its sender even if out of memory. */
typedef struct piece_t {
    size_t pieces;     /* of the whole snapshot */
    size_t rank_count; /* 0 if it has a row */
    uint64_t lost_calls;
    bool is_final;
    union {
        bine_profile_row_t row;
        bine_profile_rank_t ranks[RANKS_PER_PIECE];
    };
} piece_t;

typedef struct child_t {
    bine_host_request_t *receive; /* or NULL */
    piece_t piece;
    size_t pieces; /* that `incoming` has */
    bine_profile_t incoming;
    bine_profile_t latest;
    bool is_done;
} child_t;

static bine_observed_t *world;
static bine_output_path_t path;
static bine_name_t host;
static double start_time;
static bool has_finished;
static _Atomic double next_poll;

/* These belong to the one thread that has claimed the flag. */
static atomic_bool is_busy;
static double next_snapshot;
static child_t *children;
static int child_count;
static struct {
    bine_profile_t profile;
    bool is_final;
    size_t pieces;
    size_t next;               /* the piece to send */
    bine_host_request_t *send; /* or NULL */
    piece_t piece;
} outgoing;

static int tag(void)
{
    return world->first_tag - BINE_PROFILE_TAG;
}

static void take_piece(child_t *child)
{
    const piece_t *piece = &child->piece;
    if (0 == piece->rank_count) {
        bine_profile_add_row(&child->incoming, &piece->row);
    }
    for (size_t i = 0; i < piece->rank_count; ++i) {
        bine_profile_add_rank(&child->incoming, &piece->ranks[i]);
    }
    if (++child->pieces == piece->pieces) {
        bine_profile_free(&child->latest);
        child->latest = child->incoming;
        child->latest.lost_calls += piece->lost_calls;
        child->incoming = (bine_profile_t){0};
        child->pieces = 0;
        child->is_done = piece->is_final;
    }
}

/* After an error, such as the death of that rank, the profile keeps what it has of the child. */
static void receive_from(child_t *child, int rank)
{
    while (!child->is_done) {
        if (NULL == child->receive) {
            child->is_done = BINE_SUCCESS
                             != bine_host_start_receive(&child->piece, sizeof(piece_t), NULL, rank,
                                                        tag(), world->comm->host, &child->receive);
        } else if (!bine_host_test(child->receive)) {
            return;
        } else {
            child->is_done = BINE_SUCCESS != bine_host_finish(&child->receive, &(size_t){0});
            child->receive = NULL;
            if (!child->is_done) {
                take_piece(child);
            }
        }
    }
}

/* True once every child has sent its final snapshot. */
static bool receive_snapshots(void)
{
    bool are_done = true;
    for (int i = 0; i < child_count; ++i) {
        receive_from(&children[i], CHILDREN * bine_host_process_rank() + 1 + i);
        are_done &= children[i].is_done;
    }
    return are_done;
}

static void fill_piece(piece_t *piece, const bine_profile_t *profile, size_t index)
{
    memset(piece, 0, sizeof(*piece));
    piece->pieces = outgoing.pieces;
    piece->lost_calls = profile->lost_calls;
    piece->is_final = outgoing.is_final;
    if (index < profile->row_count) {
        piece->row = profile->rows[index];
        return;
    }
    size_t first = (index - profile->row_count) * RANKS_PER_PIECE;
    piece->rank_count = bine_min_size(profile->rank_count - first, RANKS_PER_PIECE);
    memcpy(piece->ranks, profile->ranks + first, piece->rank_count * sizeof(*piece->ranks));
}

/*
 * True once the snapshot is out. Its last piece is synchronous, so that none pile up at the parent.
 */
static bool send_snapshot(void)
{
    int error = BINE_SUCCESS;
    while (BINE_SUCCESS == error && (NULL != outgoing.send || outgoing.next < outgoing.pieces)) {
        if (NULL == outgoing.send) {
            fill_piece(&outgoing.piece, &outgoing.profile, outgoing.next++);
            error = bine_host_start_send(
                &outgoing.piece, sizeof(piece_t), NULL, (bine_host_process_rank() - 1) / CHILDREN,
                tag(), outgoing.next == outgoing.pieces, world->comm->host, &outgoing.send);
        } else if (bine_host_test(outgoing.send)) {
            error = bine_host_finish(&outgoing.send, &(size_t){0});
            outgoing.send = NULL;
        } else {
            return false;
        }
    }
    outgoing.send = NULL;
    outgoing.next = outgoing.pieces = 0;
    bine_profile_free(&outgoing.profile);
    return true;
}

static void take_snapshot(double now, bool is_final)
{
    bine_profile_t *profile = &outgoing.profile;
    bine_tallies_read(profile, now - start_time, &host);
    for (int i = 0; i < child_count; ++i) {
        bine_profile_merge(profile, &children[i].latest);
    }
    if (0 == bine_host_process_rank()) {
        bine_profile_publish(profile, bine_host_process_count(), is_final, path.text);
    } else if (NULL != world) {
        outgoing.is_final = is_final;
        outgoing.pieces =
            profile->row_count + (profile->rank_count + RANKS_PER_PIECE - 1) / RANKS_PER_PIECE;
    }
    if (is_final && 0 == profile->rank_count) {
        bine_show_help("no-diagnosis");
        bine_abort_job();
    }
}

void bine_collect_poll(double now)
{
    if (now < BINE_RELAXED(next_poll) || !bine_try_claim(&is_busy)) {
        return;
    }
    BINE_SET_RELAXED(next_poll, now + POLL_SECONDS);
    receive_snapshots();
    if (send_snapshot() && now >= next_snapshot) {
        double interval = bine_settings.profile_interval.seconds;
        take_snapshot(now, false);
        send_snapshot();
        next_snapshot += interval * (1 + floor((bine_timer_now() - next_snapshot) / interval));
    }
    bine_end_claim(&is_busy);
}

static int poll_in_progress_loop(void)
{
    bine_collect_poll(bine_timer_now());
    return 0;
}

void bine_collect_open(void)
{
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, HOST_NAME_MAX);
    host = bine_name(name);
    path = bine_output_path(bine_settings.profile_file);
    start_time = bine_timer_now();
    has_finished = false;
    next_poll = INFINITY;
    bine_counters_watch();
}

bool bine_collect_join(bine_observed_t *observed)
{
    world = observed;
    int rank = bine_host_process_rank();
    int64_t later_ranks = bine_host_process_count() - (CHILDREN * (int64_t) rank + 1);
    child_count = later_ranks < 0 ? 0 : later_ranks < CHILDREN ? (int) later_ranks : CHILDREN;
    children = calloc((size_t) child_count + 1, sizeof(*children));
    double interval = bine_settings.profile_interval.seconds;
    if (NULL == children || 0 == interval) {
        return NULL != children;
    }
    /*
     * Each level of the tree goes a little before its parents, so that their snapshots are fresh.
     */
    next_snapshot = start_time + interval;
    for (; 0 != rank; rank = (rank - 1) / CHILDREN) {
        next_snapshot -= interval / 8;
    }
    next_poll = 0;
    return bine_host_add_poll(poll_in_progress_loop, false);
}

void bine_collect_finish(void)
{
    if (has_finished) {
        return;
    }
    has_finished = true;
    double end_time = bine_timer_now();
    while (!bine_try_claim(&is_busy)) {
    }
    if (isfinite(next_poll)) {
        bine_host_remove_poll(poll_in_progress_loop);
        next_poll = INFINITY;
    }
    while (!receive_snapshots() || !send_snapshot()) {
        bine_host_progress();
    }
    take_snapshot(end_time, true);
    while (!send_snapshot()) {
        bine_host_progress();
    }
    for (int i = 0; i < child_count; ++i) {
        bine_profile_free(&children[i].incoming);
        bine_profile_free(&children[i].latest);
    }
    free(children);
    children = NULL;
    child_count = 0;
    world = NULL;
    bine_end_claim(&is_busy);
}
