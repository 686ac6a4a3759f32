/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/watchdog/watchdog.h"

#include "core/site/fingerprint.h"
#include "diagnosis/symbols.h"
#include "diagnosis/watchdog/waits.h"
#include "engine/settings.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TICK_SECONDS 0.05
/* A longer gap between two ticks is time outside MPI, which is no waiting. */
#define LONGEST_TICK_SECONDS 0.5
/* Under the check, a wait is searched for a deadlock after this long, and again as it doubles. */
#define FIRST_SEARCH_SECONDS 1.0
#define LONGEST_SEARCH_GAP_SECONDS 60.0

typedef struct outgoing_t {
    bine_host_request_t *request;
    struct outgoing_t *next;
    bine_letter_t letter;
} outgoing_t;

static bine_observed_t *world;
static atomic_bool is_finalizing;

/* These belong to the one thread that is in watch(). */
static atomic_bool is_watching;
static double last_tick;
static bine_letter_t incoming;
static bine_host_request_t *receive; /* NULL after a failure, such as the death of a rank */
static outgoing_t *sends;
static bine_inquiry_t inquiry;
static uint64_t questions_seen;

/* The call of this rank's own inquiry. */
static struct {
    bine_name_t comm_name;
    bine_caller_t caller;
    bine_record_t record;
    double seconds;
    bool is_held_by_check;
} stuck;

static double coarse_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double) now.tv_sec + 1e-9 * (double) now.tv_nsec;
}

static void listen_for_letter(void)
{
    if (BINE_SUCCESS
        != bine_host_start_receive(&incoming, sizeof(incoming), NULL, BINE_HOST_ANY_SOURCE,
                                   world->first_tag - BINE_WATCHDOG_TAG, world->comm->host,
                                   &receive)) {
        receive = NULL;
    }
}

/* A letter that cannot be sent is like one that gets no answer. */
static void send_letter(const bine_letter_t *letter, size_t bytes, int to)
{
    outgoing_t *send = malloc(sizeof(*send));
    if (NULL == send
        || BINE_SUCCESS
               != bine_host_start_send(memcpy(&send->letter, letter, bytes), bytes, NULL, to,
                                       world->first_tag - BINE_WATCHDOG_TAG, false,
                                       world->comm->host, &send->request)) {
        free(send);
        return;
    }
    send->next = sends;
    sends = send;
}

static void finish_sends(void)
{
    for (outgoing_t **link = &sends; NULL != *link;) {
        outgoing_t *send = *link;
        if (bine_host_test(send->request)) {
            bine_host_finish(&send->request, &(size_t){0});
            *link = send->next;
            free(send);
        } else {
            link = &send->next;
        }
    }
}

static bool is_inquirer(void)
{
    return bine_inquiry_is_open(&inquiry) && BINE_NOBODY == inquiry.asker;
}

/* Where two inquiries overlap, only the lower inquirer speaks. */
static void answer(const bine_letter_t *letter, double now)
{
    const bine_question_t *question = &letter->question;
    bine_summary_t own;
    bine_lock(&bine_observed_lock);
    bine_waits_answer(question, 0 != (question->members[0] & 1), is_finalizing, &own);
    bine_awaited_t awaited = bine_waits_advance(0);
    bool will_stay = NULL != awaited.wait && awaited.wait->seconds > TICK_SECONDS;
    bine_unlock(&bine_observed_lock);
    if (is_inquirer() && inquiry.question.is_announced >= question->is_announced) {
        own.rival = inquiry.rank;
    }
    if (is_inquirer() && question->is_announced >= inquiry.question.is_announced
        && question->inquirer < inquiry.summary.rival) {
        inquiry.summary.rival = question->inquirer;
    }
    questions_seen++;
    bine_inquiry_answer(&inquiry, letter, &own, will_stay, now);
}

static void read_letters(void)
{
    while (NULL != receive && bine_host_test(receive)) {
        if (BINE_SUCCESS != bine_host_finish(&receive, &(size_t){0})) {
            receive = NULL;
            return;
        }
        if (BINE_QUESTION == incoming.kind) {
            answer(&incoming, coarse_now());
        } else {
            bine_inquiry_take_answer(&inquiry, &incoming, coarse_now());
        }
        listen_for_letter();
    }
}

/*
 * All ranks of a call find at the same time that it has waited too long. So each holds back for
 * some ticks: half of them for the most, a quarter for one less, and so on. The first asks, for
 * all.
 */
static double head_start_of_others(void)
{
    uint64_t dice = bine_fingerprint_add(questions_seen, (uint64_t) inquiry.rank);
    int ticks = 0;
    for (int ranks = bine_host_size(world->comm->host); ranks > 1; ranks /= 2) {
        ++ticks;
    }
    for (; ticks > 0 && 0 != dice % 2; dice /= 2) {
        --ticks;
    }
    return 2 * TICK_SECONDS * ticks;
}

/* Returns the table of members for bine_inquiry_begin(), or NULL if it is not time to ask. */
static bool *prepare_question(const bine_awaited_t *awaited, bine_question_t *question,
                              bine_summary_t *own)
{
    const bine_wait_t *wait = awaited->wait;
    double seconds = wait->seconds - head_start_of_others();
    double limit = bine_settings.watchdog.seconds;
    double gap = fmin(fmax(wait->last_inquiry, FIRST_SEARCH_SECONDS), LONGEST_SEARCH_GAP_SECONDS);
    bool is_announced = limit > 0 && !wait->is_reported && seconds >= limit
                        && BINE_FINALIZE != awaited->subject.function;
    if (!is_announced && !(awaited->is_held_by_check && seconds >= wait->last_inquiry + gap)) {
        return NULL;
    }
    bine_host_comm_t *comm = awaited->observed->comm->host;
    *question = (bine_question_t){.inquirer = inquiry.rank,
                                  .is_announced = is_announced,
                                  .subject = awaited->subject,
                                  .end = bine_host_size(world->comm->host)};
    bool *is_member = calloc((size_t) question->end, sizeof(bool));
    for (int rank = 0; NULL != is_member && rank < bine_host_size(comm); ++rank) {
        is_member[bine_world_rank_of(comm, rank)] = true;
    }
    stuck.comm_name = bine_name(bine_host_comm_name(comm));
    stuck.record = bine_observed_record(awaited->subject.identity);
    stuck.seconds = wait->seconds;
    stuck.is_held_by_check = awaited->is_held_by_check;
    if (NULL != awaited->followed && 0 != awaited->followed->caller.address) {
        stuck.caller = awaited->followed->caller;
    } else {
        bine_caller_find(&stuck.caller);
    }
    bine_waits_answer(question, true, false, own);
    questions_seen++;
    return is_member;
}

static void print_findings(FILE *stream, const void *unused)
{
    (void) unused;
    const bine_subject_t *subject = &inquiry.question.subject;
    fprintf(stream, "  %-13s", "Call:");
    bine_subject_print(stream, subject, &stuck.comm_name);
    bine_symbols_print(stream, &stuck.caller);
    fprintf(stream, "\n  %-13s%.0f s", "Waited:", fmax(stuck.seconds, 1));
    /* A rank that has finished a synchronising call knows that all have reached it. */
    for (uint64_t call = subject->call - 1; 0 != bine_record_function(&stuck.record, call);
         --call) {
        bine_function_t function = bine_record_function(&stuck.record, call);
        if (bine_function_is_blocking_in(function, BINE_SYNCHRONISING)) {
            fprintf(stream, "\n  %-13scall %" PRIu64 ", %s", "All reached:", call,
                    bine_function_name(function).text);
            break;
        }
    }
    bine_summary_print(stream, &inquiry.summary,
                       !stuck.is_held_by_check
                           && !bine_function_is_blocking_in(subject->function, BINE_SYNCHRONISING),
                       world->comm->host);
}

/* The caller holds bine_observed_lock. */
static bool is_deadlock(const bine_awaited_t *awaited)
{
    const bine_subject_t *obligation = &inquiry.summary.obligation;
    const bine_subject_t *subject = &inquiry.question.subject;
    if (0 == obligation->identity || !awaited->is_held_by_check
        || awaited->subject.identity != subject->identity
        || awaited->subject.call != subject->call) {
        return false;
    }
    if (BINE_FINALIZE == obligation->function) {
        return true;
    }
    bine_record_t record = bine_observed_record(obligation->identity);
    return 0 != record.identity && record.calls < obligation->call;
}

static void tick(double now)
{
    bool has_answers = bine_inquiry_advance(&inquiry, now) && inquiry.summary.rival > inquiry.rank;
    bine_question_t question;
    bine_summary_t own;
    bool *is_member = NULL;

    bine_lock(&bine_observed_lock);
    bine_awaited_t awaited = bine_waits_advance(fmin(now - last_tick, LONGEST_TICK_SECONDS));
    bool is_fatal = has_answers && is_deadlock(&awaited);
    if (NULL != awaited.wait && !has_answers && !bine_inquiry_is_open(&inquiry)
        && NULL != receive) {
        is_member = prepare_question(&awaited, &question, &own);
    }
    bine_unlock(&bine_observed_lock);

    if (is_fatal) {
        bine_show_written("deadlock", print_findings, NULL);
        bine_abort_job();
    } else if (has_answers && inquiry.question.is_announced) {
        bine_show_written("long-wait", print_findings, NULL);
    } else if (NULL != is_member) {
        bine_inquiry_begin(&inquiry, &question, is_member, &own, now);
    }
    free(is_member);
    finish_sends();
    last_tick = now;
}

static int watch(void)
{
    if (bine_try_claim(&is_watching)) {
        read_letters();
        double now = coarse_now();
        if (now >= last_tick + TICK_SECONDS) {
            tick(now);
        }
        bine_end_claim(&is_watching);
    }
    return 0;
}

bool bine_watchdog_open(bine_observed_t *observed)
{
    world = observed;
    is_finalizing = false;
    inquiry = (bine_inquiry_t){.rank = bine_host_process_rank(), .send = send_letter};
    last_tick = coarse_now();
    listen_for_letter();
    return NULL != receive && bine_host_add_poll(watch, false);
}

void bine_watchdog_note_finalize(void)
{
    is_finalizing = true;
}

void bine_watchdog_close(void)
{
    if (NULL == world) {
        return;
    }
    bine_host_remove_poll(watch);
    if (NULL != receive) {
        bine_host_cancel(receive);
        while (!bine_host_test(receive)) {
            bine_host_progress();
        }
        bine_host_finish(&receive, &(size_t){0});
    }
    /* The host may still read a letter that is left, so its memory stays. */
    finish_sends();
    for (outgoing_t *send = sends; NULL != send; send = send->next) {
        bine_host_abandon(&send->request);
    }
    bine_inquiry_end(&inquiry);
    world = NULL;
}
