/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/watchdog/waits.h"

typedef void visitor_t(const bine_awaited_t *awaited, void *state);

static void visit(bine_awaited_t awaited, uint64_t call, visitor_t *visitor, void *state)
{
    if (awaited.wait->call != call) {
        *awaited.wait = (bine_wait_t){.call = call};
    }
    visitor(&awaited, state);
}

static void visit_waits(visitor_t *visitor, void *state)
{
    bine_observed_t *observed;
    TAILQ_FOREACH (observed, &bine_observed_comms, link) {
        uint64_t checked = BINE_RELAXED(observed->awaited_check);
        bine_function_t function = 0 != checked ? BINE_RELAXED(observed->awaited_function)
                                                : BINE_RELAXED(observed->inside);
        uint64_t call = 0 != checked ? checked
                        : bine_function_is_blocking_in(function, BINE_SKIPPABLE)
                            ? 0
                            : BINE_RELAXED(observed->calls);
        if (0 != function && 0 != observed->identity) {
            visit((bine_awaited_t){&observed->wait,
                                   observed,
                                   NULL,
                                   {observed->identity, call, 0, function},
                                   0 != checked},
                  BINE_RELAXED(observed->unnumbered) + BINE_RELAXED(observed->calls) + checked,
                  visitor, state);
        }
    }
    bine_followed_t *followed;
    TAILQ_FOREACH (followed, &bine_followed_requests, link) {
        if (NULL != followed->observed && 0 != followed->observed->identity
            && !bine_host_test(followed->request)) {
            visit((bine_awaited_t){&followed->wait,
                                   followed->observed,
                                   followed,
                                   {followed->observed->identity, followed->call,
                                    BINE_RELAXED(followed->starts), followed->function},
                                   false},
                  BINE_RELAXED(followed->starts), visitor, state);
        }
    }
}

typedef struct search_t {
    double seconds;
    bine_awaited_t longest;
} search_t;

static void lengthen(const bine_awaited_t *awaited, void *state)
{
    search_t *search = state;
    const bine_awaited_t *longest = &search->longest;
    /* A wait that is seen for the first time may have begun just now. */
    awaited->wait->seconds += awaited->wait->is_seen ? search->seconds : 0;
    awaited->wait->is_seen |= search->seconds > 0;
    /* Blocking calls are visited first, and older requests last. */
    bool blocks_for_long =
        NULL != longest->wait && NULL == longest->followed && longest->wait->seconds > 0;
    if (NULL == longest->wait
        || (awaited->wait->seconds >= longest->wait->seconds
            && (NULL == awaited->followed || !blocks_for_long))) {
        search->longest = *awaited;
    }
}

bine_awaited_t bine_waits_advance(double seconds)
{
    search_t search = {.seconds = seconds};
    visit_waits(lengthen, &search);
    return search.longest;
}

typedef struct reading_t {
    const bine_question_t *question;
    bool awaits_subject;
} reading_t;

static void compare_with_subject(const bine_awaited_t *awaited, void *state)
{
    reading_t *reading = state;
    const bine_subject_t *subject = &reading->question->subject;
    bool is_subject = awaited->subject.identity == subject->identity
                      && awaited->subject.call == subject->call
                      && awaited->subject.function == subject->function
                      && awaited->subject.starts >= subject->starts;
    reading->awaits_subject |= is_subject;
    /* A question that has lain here while this rank computed says nothing of a new wait. */
    if (is_subject || awaited->wait->seconds > 0) {
        awaited->wait->is_reported |= reading->question->is_announced;
        awaited->wait->last_inquiry = awaited->wait->seconds;
    }
}

static bool has_member(const bine_observed_t *observed, int world_rank)
{
    bine_host_comm_t *comm = observed->comm->host;
    int rank = 0;
    while (rank < bine_host_size(comm) && bine_world_rank_of(comm, rank) != world_rank) {
        ++rank;
    }
    return rank < bine_host_size(comm);
}

/* Whether this rank has made the subject's call. A persistent one must also have been started. */
static bool has_made(const bine_subject_t *subject, const bine_record_t *record)
{
    const bine_followed_t *followed;
    TAILQ_FOREACH (followed, &bine_followed_requests, link) {
        if (NULL != followed->observed && followed->observed->identity == subject->identity
            && followed->call == subject->call
            && BINE_RELAXED(followed->starts) < subject->starts) {
            return false;
        }
    }
    bine_function_t function = bine_record_function(record, subject->call);
    return 0 != subject->call && record->calls >= subject->call
           && (0 == function || function == subject->function);
}

void bine_waits_answer(const bine_question_t *question, bool is_member, bool is_finalizing,
                       bine_summary_t *own)
{
    const bine_subject_t *subject = &question->subject;
    int rank = bine_host_process_rank();
    reading_t reading = {.question = question};
    visit_waits(compare_with_subject, &reading);
    bine_record_t record = is_member ? bine_observed_record(subject->identity) : (bine_record_t){0};
    *own = BINE_EMPTY_SUMMARY;
    if (is_member && (reading.awaits_subject || has_made(subject, &record))) {
        bine_ranks_add(reading.awaits_subject ? &own->waiting : &own->finished, rank);
        return;
    }

    bine_awaited_t awaited = bine_waits_advance(0);
    bine_activity_t activity = {.last_call = 0 != subject->call && record.calls > subject->call
                                                 ? subject->call
                                                 : record.calls};
    activity.last_function = bine_record_function(&record, activity.last_call);
    bine_ranks_add(&activity.ranks, rank);
    bine_caller_find(&activity.caller);
    if (is_finalizing) {
        activity.awaited.function = BINE_FINALIZE;
    } else if (NULL != awaited.wait && (NULL == awaited.followed || awaited.wait->seconds > 0)) {
        activity.awaited = awaited.subject;
        activity.comm_name = bine_name(bine_host_comm_name(awaited.observed->comm->host));
    }
    bine_activities_add(is_member ? &own->absent : &own->outsiders, &activity);

    bool is_behind = 0 != record.identity && record.calls < subject->call;
    if (is_behind && is_finalizing && BINE_FINALIZE != subject->function) {
        own->obligation = (bine_subject_t){.identity = UINT64_MAX, .function = BINE_FINALIZE};
    } else if (is_behind && awaited.is_held_by_check && !bine_host_has_threads()
               && has_member(awaited.observed, question->inquirer)) {
        own->obligation = awaited.subject;
    }
}
