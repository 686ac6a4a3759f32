/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/check/check.h"

#include "diagnosis/check/mismatch.h"
#include "diagnosis/check/overlap.h"
#include "engine/calls/internal.h"
#include "engine/run/progress.h"

#include <inttypes.h>
#include <sched.h>

/* The check of one call, while it is queued. */
typedef struct queued_t {
    uint64_t call;
    bine_digest_t digest;
    bine_account_t account;
    struct queued_t *next;
    size_t edge_count;
    bine_edge_t edges[];
} queued_t;

/* One of the check's own collectives. */
typedef struct exchange_t {
    bine_arguments_t arguments;
    bine_description_t description;
    bine_operation_t *operation;
} exchange_t;

typedef struct bine_checks_t {
    bine_pending_t pending;
    bine_observed_t *observed;
    bool knows_topology;
    uint64_t exchange_count;
    bine_digest_t digest;
    bine_digest_t sum;
    bine_own_fault_t fault;    /* of a blocking call */
    bine_arguments_t digested; /* the call that `digest` is of, if a later one may reuse it */
    exchange_t sums[2];        /* for a blocking call, and for the progress loop */

    /* The lock guards the queue. Whoever has made it non-empty owns all other fields. */
    queued_t *first;
    queued_t *last;
    _Atomic uint64_t first_call; /* or 0 if the queue is empty */

    /* After a mismatch. The job ends, so they are never freed. */
    exchange_t inquiry;
    bine_pair_t *pairs; /* three tables by peer: sent by this rank, sent to it, and expected */
    bine_account_t *accounts;
} bine_checks_t;

static bine_lock_t lock = BINE_UNLOCKED;

/* A rank that went on without its check would leave the others waiting. */
static _Noreturn void run_out_of_memory(void)
{
    bine_show_help("no-diagnosis");
    bine_abort_job();
    abort();
}

static void *needed(void *memory)
{
    if (NULL == memory) {
        run_out_of_memory();
    }
    return memory;
}

static bine_host_comm_t *comm_of(const bine_checks_t *checks)
{
    return checks->observed->comm->host;
}

static bine_operand_t operand(void *address, bine_host_type_t *type, size_t count, int blocks)
{
    return (bine_operand_t){.address = address, .type = type, .count = count, .blocks = blocks};
}

static void bind_exchange(const bine_checks_t *checks, exchange_t *exchange, bine_form_t form,
                          bine_arguments_t arguments)
{
    *exchange = (exchange_t){.arguments = arguments, .description.form = form};
    exchange->arguments.comm = comm_of(checks);
    exchange->operation =
        needed(bine_internal_bind(checks->knows_topology ? checks->observed->comm : NULL,
                                  &exchange->arguments, &exchange->description));
}

/* Two tags take turns, since a communicator may let the messages of one tag overtake each other. */
static bine_operation_t *with_next_tag(bine_checks_t *checks, const exchange_t *exchange)
{
    uint64_t number = checks->exchange_count++;
    bine_route_set_tag(bine_operation_route(exchange->operation),
                       checks->observed->first_tag - BINE_CHECK_TAG - (int) (number % 2),
                       number / 2 + 1);
    return exchange->operation;
}

/* The allreduce from `digest` to `sum`. */
static inline const exchange_t *sum_in(bine_checks_t *checks, bine_form_t form)
{
    exchange_t *exchange = &checks->sums[BINE_BLOCKING != form];
    size_t words = sizeof(bine_digest_t) / sizeof(uint64_t);
    if (BINE_UNLIKELY(NULL == exchange->operation)) {
        bind_exchange(
            checks, exchange, form,
            (bine_arguments_t){.collective = BINE_ALLREDUCE,
                               .send = operand(&checks->digest, BINE_HOST_UINT64, words, 1),
                               .receive = operand(&checks->sum, BINE_HOST_UINT64, words, 1),
                               .op = BINE_HOST_SUM});
    }
    return exchange;
}

/* Leaves an exchange to the progress loop, which calls `then` at its end. */
static void start(bine_checks_t *checks, const exchange_t *exchange,
                  void (*then)(bine_pending_t *pending, int error))
{
    checks->pending =
        (bine_pending_t){.operation = with_next_tag(checks, exchange), .complete = then};
    bine_progress_add(&checks->pending);
}

static void show_mismatch(bine_pending_t *pending, int error)
{
    bine_checks_t *checks = (bine_checks_t *) pending;
    if (0 == bine_host_rank(comm_of(checks)) && BINE_SUCCESS == error) {
        bine_mismatch_show(comm_of(checks), checks->first->call, checks->accounts,
                           0 == checks->sum.packed);
    }
    if (0 == bine_host_rank(comm_of(checks)) || BINE_SUCCESS != error) {
        bine_abort_job();
    }
}

static void gather_accounts(bine_pending_t *pending, int error)
{
    bine_checks_t *checks = (bine_checks_t *) pending;
    bine_account_t *own = &checks->first->account;
    int size = bine_host_size(comm_of(checks));
    if (NULL != checks->pairs && BINE_SUCCESS == error) {
        bine_account_compare_pairs(own, checks->pairs + size, checks->pairs + 2 * (size_t) size,
                                   size, 0 == checks->sum.packed);
    }
    int blocks = 0 == bine_host_rank(comm_of(checks)) ? size : 0;
    checks->accounts = needed(calloc((size_t) blocks + 1, sizeof(*own)));
    bind_exchange(checks, &checks->inquiry, BINE_NONBLOCKING,
                  (bine_arguments_t){
                      .collective = BINE_GATHER,
                      .send = operand(own, BINE_HOST_BYTE, sizeof(*own), 1),
                      .receive = operand(checks->accounts, BINE_HOST_BYTE, sizeof(*own), blocks)});
    start(checks, &checks->inquiry, show_mismatch);
}

/* The first queued call has failed its check. If only pairs differ, each rank finds its own. */
static void inquire(bine_checks_t *checks)
{
    if (0 != checks->sum.common || 0 != checks->sum.faulty) {
        gather_accounts(&checks->pending, BINE_SUCCESS);
        return;
    }
    const queued_t *queued = checks->first;
    int rank = bine_host_rank(comm_of(checks));
    int size = bine_host_size(comm_of(checks));
    bine_pair_t *pairs = checks->pairs = needed(calloc(3 * (size_t) size, sizeof(*pairs)));
    bine_pairs_add(pairs, queued->edges, queued->edge_count, true, rank);
    bine_pairs_add(pairs + 2 * (size_t) size, queued->edges, queued->edge_count, false, rank);
    bind_exchange(
        checks, &checks->inquiry, BINE_NONBLOCKING,
        (bine_arguments_t){.collective = BINE_ALLTOALL,
                           .send = operand(pairs, BINE_HOST_BYTE, sizeof(*pairs), size),
                           .receive = operand(pairs + size, BINE_HOST_BYTE, sizeof(*pairs), size)});
    start(checks, &checks->inquiry, gather_accounts);
}

/* An error passes too: the call itself will meet it, and report it. */
static void conclude_first(bine_pending_t *pending, int error)
{
    bine_checks_t *checks = (bine_checks_t *) pending;
    if (BINE_SUCCESS == error && !bine_digest_is_clean(&checks->sum)) {
        inquire(checks);
        return;
    }
    bine_host_comm_t *comm = comm_of(checks);
    bine_lock(&lock);
    queued_t *passed = checks->first;
    const queued_t *next = checks->first = passed->next;
    checks->first_call = NULL == next ? 0 : next->call;
    bine_unlock(&lock);
    free(passed);
    if (NULL != next) {
        checks->digest = next->digest;
        start(checks, sum_in(checks, BINE_NONBLOCKING), conclude_first);
    }
    bine_host_release(comm);
}

/* Each queued check holds its communicator, which the program may free. Returns true if the queue
 * was empty. */
static bool enqueue(bine_checks_t *checks, queued_t *queued)
{
    bine_host_retain(comm_of(checks));
    bine_lock(&lock);
    bool was_empty = NULL == checks->first;
    *(was_empty ? &checks->first : &checks->last->next) = queued;
    checks->last = queued;
    checks->first_call = checks->first->call;
    bine_unlock(&lock);
    return was_empty;
}

/* Queues a check, and starts it if it is the first. */
static void submit(bine_checks_t *checks, queued_t *queued)
{
    if (enqueue(checks, queued)) {
        checks->digested.comm = NULL;
        checks->digest = queued->digest;
        start(checks, sum_in(checks, BINE_NONBLOCKING), conclude_first);
    }
}

static inline void note_awaited(bine_observed_t *observed, uint64_t call, bine_function_t function)
{
    BINE_SET_RELAXED(observed->awaited_function, function);
    BINE_SET_RELAXED(observed->awaited_check, call);
}

void bine_check_wait(bine_observed_t *observed, uint64_t call)
{
    bine_checks_t *checks = observed->checks;
    if (NULL == checks || 0 == checks->first_call) {
        return;
    }
    bine_host_comm_t *comm = comm_of(checks);
    bine_host_retain(comm);
    const bine_shm_t *shm = checks->knows_topology ? observed->comm->shm_access.shm : NULL;
    bool must_yield = NULL != shm && shm->is_oversubscribed && !bine_host_yields();
    for (;;) {
        bine_lock(&lock);
        const queued_t *first = checks->first;
        bool must_wait = NULL != first && first->call <= call;
        note_awaited(observed, must_wait ? first->call : 0,
                     must_wait ? (bine_function_t) first->account.terms.of[BINE_TERM_FUNCTION] : 0);
        bine_unlock(&lock);
        if (!must_wait) {
            bine_host_release(comm);
            return;
        }
        bine_host_progress();
        if (must_yield) {
            sched_yield();
        }
    }
}

bool bine_check_is_busy(const bine_observed_t *observed)
{
    bine_lock(&lock);
    bool is_busy = NULL != observed->checks && NULL != observed->checks->first;
    bine_unlock(&lock);
    return is_busy;
}

static void wait_for_all(bine_observed_t *observed)
{
    bine_check_wait(observed, UINT64_MAX);
}

static BINE_NOINLINE int open_checks(bine_observed_t *observed)
{
    /* What is known for a nonblocking call is known on all ranks, without any message. */
    const bine_constraint_t *obstacle = NULL;
    int error = bine_host_prepare(observed->comm, BINE_ALLREDUCE, BINE_NONBLOCKING, &obstacle);
    if (BINE_SUCCESS == error) {
        observed->checks = needed(calloc(1, sizeof(bine_checks_t)));
        observed->checks->observed = observed;
        observed->checks->knows_topology = NULL == obstacle;
    }
    return error;
}

/* The MPI library's own calls may overlap their buffers, and the program cannot help that. */
static BINE_NOINLINE bool is_programs_call(const bine_description_t *description)
{
    bine_caller_t caller;
    bine_caller_find(&caller);
    return '\0' == caller.function[0]
           || bine_caller_has_called(
               &caller, bine_function(description->call.collective, description->form));
}

/* Looks for a fault in this rank's own arguments. It writes `fault` only if it finds one. */
static inline bool find_fault(const bine_observed_t *observed, const bine_arguments_t *arguments,
                              const bine_description_t *description, bine_own_fault_t *fault)
{
    if (bine_digest_operands_differ(arguments)) {
        bine_fault_of_operands(fault, arguments);
        return true;
    }
    const char *overlap = bine_overlap_inside(arguments, description, &observed->comm->neighbors);
    if (NULL != overlap && is_programs_call(description)) {
        snprintf(fault->text, sizeof(fault->text), "%s", overlap);
        return true;
    }
    bine_function_t other = 0;
    if (BINE_PERSISTENT != description->form
        && bine_overlap_with_request(arguments, &other, &fault->request)) {
        snprintf(fault->text, sizeof(fault->text), "a buffer overlaps one of a pending %s",
                 bine_function_name(other).text);
        return true;
    }
    return false;
}

static queued_t *new_queued(uint64_t call, size_t most_edges)
{
    queued_t *queued = needed(calloc(1, sizeof(*queued) + most_edges * sizeof(bine_edge_t)));
    queued->call = call;
    queued->account.sender = BINE_NOBODY;
    return queued;
}

static BINE_NOINLINE queued_t *describe(const bine_observed_t *observed, uint64_t call,
                                        const bine_arguments_t *arguments,
                                        const bine_description_t *description)
{
    const bine_neighbors_t *neighbors = &observed->comm->neighbors;
    queued_t *queued = new_queued(call, bine_digest_most_edges(arguments, neighbors));
    queued->edge_count = bine_digest_call(arguments, description->form, neighbors, &queued->digest,
                                          &queued->account.terms, queued->edges);
    bine_account_describe(&queued->account, arguments);
    return queued;
}

static inline bool is_same_operand(const bine_operand_t *a, const bine_operand_t *b)
{
    return a->blocks == b->blocks && a->count == b->count && a->type == b->type;
}

/* Most calls are like the one before, and need no new digest. */
static inline bool is_digested(const bine_checks_t *checks, const bine_arguments_t *arguments,
                               const bine_description_t *description)
{
    const bine_arguments_t *last = &checks->digested;
    return last->comm == arguments->comm && last->collective == arguments->collective
           && last->root == arguments->root && last->in_place == arguments->in_place
           && last->op == arguments->op && is_same_operand(&last->send, &arguments->send)
           && is_same_operand(&last->receive, &arguments->receive) && !description->copies_input
           && !bine_host_has_threads() && TAILQ_EMPTY(&bine_followed_requests);
}

/* Only predefined types and ops are sure to mean the same later. */
static bool is_reusable(const bine_arguments_t *arguments)
{
    return !bine_collective_has_offsets(arguments->collective)
           && (NULL == arguments->op || bine_op_is_predefined(arguments->op))
           && (0 == arguments->send.blocks || bine_type_is_predefined(arguments->send.type))
           && (0 == arguments->receive.blocks || bine_type_is_predefined(arguments->receive.type));
}

static BINE_NOINLINE void digest_blocking(bine_checks_t *checks, const bine_arguments_t *arguments,
                                          const bine_description_t *description)
{
    bine_digest_call(arguments, BINE_BLOCKING, &checks->observed->comm->neighbors, &checks->digest,
                     &(bine_terms_t){0}, NULL);
    checks->digest.faulty = find_fault(checks->observed, arguments, description, &checks->fault);
    checks->digested = is_reusable(arguments) ? *arguments : (bine_arguments_t){0};
}

/* This needs no queue and no account, unless it fails. */
static inline int check_blocking(bine_observed_t *observed, uint64_t call,
                                 const bine_arguments_t *arguments,
                                 const bine_description_t *description)
{
    bine_checks_t *checks = observed->checks;
    if (BINE_UNLIKELY(0 != checks->first_call)) {
        wait_for_all(observed);
    }
    if (!is_digested(checks, arguments, description)) {
        digest_blocking(checks, arguments, description);
    }
    note_awaited(observed, call, bine_function(arguments->collective, BINE_BLOCKING));
    int error = bine_operation_run(with_next_tag(checks, sum_in(checks, BINE_BLOCKING)));
    note_awaited(observed, 0, 0);
    if (BINE_UNLIKELY(BINE_SUCCESS == error && !bine_digest_is_clean(&checks->sum))) {
        queued_t *queued = describe(observed, call, arguments, description);
        queued->account.fault = checks->fault;
        bine_caller_find(&queued->account.caller);
        enqueue(checks, queued);
        inquire(checks);
        wait_for_all(observed);
    }
    return error;
}

int bine_check_call(bine_observed_t *observed, uint64_t call, const bine_arguments_t *arguments,
                    const bine_description_t *description, const bine_caller_t *caller)
{
    int error = BINE_LIKELY(NULL != observed->checks) ? BINE_SUCCESS : open_checks(observed);
    if (BINE_SUCCESS == error && bine_collective_has_neighbors(arguments->collective)) {
        /* This reads the neighbours. */
        error = bine_host_prepare(observed->comm, arguments->collective, BINE_NONBLOCKING,
                                  &(const bine_constraint_t *){NULL});
    }
    if (BINE_UNLIKELY(BINE_SUCCESS != error)) {
        return error;
    }
    if (NULL == caller) {
        return check_blocking(observed, call, arguments, description);
    }
    queued_t *queued = describe(observed, call, arguments, description);
    queued->digest.faulty = find_fault(observed, arguments, description, &queued->account.fault);
    queued->account.caller = *caller;
    submit(observed->checks, queued);
    return BINE_SUCCESS;
}

static bool find_pending_request(bine_own_fault_t *fault)
{
    const bine_followed_t *followed;
    TAILQ_FOREACH (followed, &bine_followed_requests, link) {
        if (0 != followed->call && NULL != followed->observed
            && bine_host_is_active(followed->request)) {
            snprintf(fault->text, sizeof(fault->text),
                     "a request is still pending: no wait or test has completed call %" PRIu64
                     " on \"%s\", %s",
                     followed->call,
                     bine_name(bine_host_comm_name(followed->observed->comm->host)).text,
                     bine_function_name(followed->function).text);
            fault->request = followed->caller;
        }
    }
    return '\0' != fault->text[0];
}

void bine_check_finalize(bine_observed_t *world)
{
    if (NULL == world->checks && BINE_SUCCESS != open_checks(world)) {
        run_out_of_memory();
    }
    queued_t *queued = new_queued(bine_observed_count(world, BINE_FINALIZE), 0);
    queued->account.terms.of[BINE_TERM_FUNCTION] = BINE_FINALIZE;
    bine_digest_add_terms(&queued->digest, &queued->account.terms, world->comm->host);
    queued->digest.faulty = find_pending_request(&queued->account.fault);
    bine_caller_find(&queued->account.caller);
    submit(world->checks, queued);

    wait_for_all(world);
    bine_check_finish();
}

void bine_check_finish(void)
{
    /* A wait may free communicators, so the search starts anew after each. */
    for (bine_observed_t *observed = TAILQ_FIRST(&bine_observed_comms); NULL != observed;) {
        if (NULL == observed->checks || 0 == observed->checks->first_call) {
            observed = TAILQ_NEXT(observed, link);
        } else {
            wait_for_all(observed);
            observed = TAILQ_FIRST(&bine_observed_comms);
        }
    }
}

void bine_check_close(bine_observed_t *observed)
{
    bine_checks_t *checks = observed->checks;
    for (int i = 0; NULL != checks && i < 2; ++i) {
        if (NULL != checks->sums[i].operation) {
            bine_operation_return(checks->sums[i].operation);
        }
    }
    free(checks);
}
