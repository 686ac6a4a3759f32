/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/shm/rendezvous.h"

#include "core/plan/arithmetic.h"

#include <string.h>
#include <sys/uio.h>

/* The kernel stops a call a little short of 2 GiB. */
#define LONGEST_COPY_BYTES (1024 * BINE_MIB)

/* A state is stored added to the ticket, so that an old header cannot claim a new rendezvous. */
enum {
    WITHDRAWN,
    POSTED,
    READING,
    INVITED,
    WRITING,
    WRITTEN,
    UNWRITTEN,
    DONE, /* from here on, the rendezvous has ended */
    REFUSED,
    DECLINED,
    REDIRECTED,
    TICKET_STEP = 16
};

static uint32_t state_of(const bine_shm_message_t *message)
{
    return atomic_load_explicit(&message->rendezvous->state, memory_order_acquire)
           - message->ticket;
}

static void set_state(const bine_shm_message_t *message, uint32_t state)
{
    atomic_store_explicit(&message->rendezvous->state, message->ticket + state,
                          memory_order_release);
}

static bool change_state(const bine_shm_message_t *message, uint32_t from, uint32_t to)
{
    uint32_t expected = message->ticket + from;
    return atomic_compare_exchange_strong(&message->rendezvous->state, &expected,
                                          message->ticket + to);
}

static bool copy(pid_t process, bool writes, char *local, char *remote, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += LONGEST_COPY_BYTES) {
        size_t length = bine_min_size(bytes - done, LONGEST_COPY_BYTES);
        struct iovec here = {local + done, length};
        struct iovec there = {remote + done, length};
        if ((ssize_t) length
            != (writes ? process_vm_writev : process_vm_readv)(process, &here, 1, &there, 1, 0)) {
            return false;
        }
    }
    return true;
}

/* In another PID namespace the peer's PID may name another process, so this checks its token. */
bool bine_can_access(const bine_shm_t *shm, bine_peer_t *peer)
{
    if (BINE_ACCESS_UNTRIED == peer->access) {
        uint64_t token = 0;
        bool works = shm->options.allows_single_copy
                     && copy(peer->region->process, false, (char *) &token,
                             peer->region->token_address, sizeof(token))
                     && token == peer->region->token;
        peer->access = works ? BINE_ACCESS_WORKS : BINE_ACCESS_DENIED;
    }
    return BINE_ACCESS_WORKS == peer->access;
}

bool bine_rendezvous_is_possible(const bine_shm_t *shm, const bine_shm_message_t *message)
{
    return 0 != shm->free_rendezvous_count && 0 == message->rendezvous_started_at
           && (message->can_redirect
               || (shm->options.allows_single_copy
                   && !shm->peers[message->peer].refuses_rendezvous));
}

int bine_rendezvous_start(bine_shm_t *shm, bine_shm_message_t *message)
{
    int index = shm->free_rendezvous[--shm->free_rendezvous_count];
    size_t share = message->bytes * (size_t) message->sender_percent / 100;
    message->rendezvous_header = (bine_rendezvous_header_t){
        message->data, message->bytes,
        BINE_ACCESS_DENIED == shm->peers[message->peer].access ? 0 : share};
    message->rendezvous = &shm->peers[shm->me].region->rendezvous[index];
    message->rendezvous_started_at = bine_shm_nanoseconds();
    uint32_t last_word = atomic_load_explicit(&message->rendezvous->state, memory_order_relaxed);
    message->ticket = last_word - last_word % TICKET_STEP + TICKET_STEP;
    set_state(message, POSTED);
    return index;
}

static bine_shm_status_t retire(bine_shm_t *shm, bine_shm_message_t *message, uint32_t state)
{
    shm->free_rendezvous[shm->free_rendezvous_count++] =
        (uint16_t) (message->rendezvous - shm->peers[shm->me].region->rendezvous);
    shm->peers[message->peer].refuses_rendezvous |= REFUSED == state;
    message->rendezvous = NULL;
    message->done = DONE == state ? message->bytes : 0;
    return REDIRECTED == state ? BINE_SHM_REDIRECTED : BINE_SHM_DONE;
}

bine_shm_status_t bine_rendezvous_watch(bine_shm_t *shm, bine_shm_message_t *message)
{
    bine_peer_t *peer = &shm->peers[message->peer];
    const bine_rendezvous_t *rendezvous = message->rendezvous;
    uint32_t state = state_of(message);
    if (INVITED == state && change_state(message, INVITED, WRITING)) {
        bool is_written = bine_can_access(shm, peer)
                          && copy(peer->region->process, true, message->data, rendezvous->target,
                                  message->rendezvous_header.sender_share);
        set_state(message, is_written ? WRITTEN : UNWRITTEN);
    }
    return state < DONE ? BINE_SHM_PENDING : retire(shm, message, state);
}

bine_shm_status_t bine_rendezvous_withdraw(bine_shm_t *shm, bine_shm_message_t *message)
{
    return change_state(message, POSTED, WITHDRAWN) ? retire(shm, message, WITHDRAWN)
                                                    : bine_rendezvous_watch(shm, message);
}

static bool read_part(bine_shm_t *shm, const bine_shm_message_t *message, size_t from, size_t to)
{
    bine_peer_t *peer = &shm->peers[message->peer];
    if (bine_can_access(shm, peer)
        && !copy(peer->region->process, false, message->data + from,
                 message->rendezvous_header.source + from, to - from)) {
        peer->access = BINE_ACCESS_DENIED;
    }
    return BINE_ACCESS_WORKS == peer->access;
}

static void answer(bine_shm_message_t *message, bool is_read)
{
    message->done = is_read ? message->rendezvous_header.bytes : 0;
    set_state(message, is_read ? DONE : REFUSED);
    message->rendezvous = NULL;
}

bine_shm_status_t bine_rendezvous_accept(bine_shm_t *shm, bine_shm_message_t *message,
                                         const bine_header_t *header, const char *payload)
{
    bine_peer_t *peer = &shm->peers[message->peer];
    bine_rendezvous_header_t *rendezvous_header =
        memcpy(&message->rendezvous_header, payload, sizeof(*rendezvous_header));
    message->rendezvous = &peer->region->rendezvous[header->index];
    message->ticket = header->bytes;
    bool is_redirection = NULL == rendezvous_header->source;
    bool declines = NULL == message->data && !(is_redirection && message->can_redirect);
    uint32_t state = rendezvous_header->bytes > message->bytes ? DONE
                     : declines                                ? DECLINED
                     : is_redirection                          ? REDIRECTED
                                                               : READING;
    bool was_withdrawn = !change_state(message, POSTED, state);
    if (was_withdrawn || READING != state) {
        message->rendezvous = NULL;
        return was_withdrawn || DECLINED == state ? BINE_SHM_PENDING
               : DONE == state                    ? BINE_SHM_TRUNCATED
                                                  : BINE_SHM_REDIRECTED;
    }
    if (0 != rendezvous_header->sender_share && shm->options.allows_remote_writes
        && bine_can_access(shm, peer)) {
        message->rendezvous->target = message->data;
        set_state(message, INVITED);
        read_part(shm, message, rendezvous_header->sender_share, rendezvous_header->bytes);
    } else {
        answer(message, read_part(shm, message, 0, rendezvous_header->bytes));
    }
    return 0 != message->done ? BINE_SHM_DONE : BINE_SHM_PENDING;
}

bool bine_rendezvous_complete(bine_shm_t *shm, bine_shm_message_t *message, bool is_idle)
{
    uint32_t state = state_of(message);
    if (WRITTEN == state) {
        answer(message, BINE_ACCESS_WORKS == shm->peers[message->peer].access);
    } else if (UNWRITTEN == state
               || (INVITED == state && is_idle && change_state(message, INVITED, READING))) {
        answer(message, read_part(shm, message, 0, message->rendezvous_header.sender_share));
    }
    return NULL == message->rendezvous;
}
