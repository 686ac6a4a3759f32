/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The flag protocol: a queue of slots with one writer and one reader. Slots are numbered from 0 for
 * ever, and number n lies at n modulo the count.
 *
 *   writer:  wait until n < taken + count (acquire) -> fill the slot -> stamp = n + 1 (release)
 *   reader:  wait until stamp = n + 1 (acquire) -> use the slot -> taken = n + 1 (release)
 *
 * The cells that a slot names are covered too: written before its stamp, read before it is taken.
 */

#ifndef BINE_ENGINE_SHM_MAILBOX_H
#define BINE_ENGINE_SHM_MAILBOX_H

#include "engine/shm/layout.h"

/* One end of a mailbox, private to its process. */
typedef struct bine_queue_t {
    bine_mailbox_t *mailbox;
    size_t slot_bytes;
    uint64_t mask; /* the count of slots, less one */
    uint64_t next; /* to fill, or to take */
    bine_slot_t *next_slot;
} bine_queue_t;

static inline bine_slot_t *bine_queue_slot(const bine_queue_t *queue, uint64_t number)
{
    return (bine_slot_t *) &queue->mailbox->slots[(number & queue->mask) * queue->slot_bytes];
}

static inline size_t bine_queue_payload_bytes(const bine_queue_t *queue)
{
    return queue->slot_bytes - sizeof(bine_slot_t);
}

static inline uint64_t bine_queue_step(bine_queue_t *queue)
{
    queue->next_slot = bine_queue_slot(queue, ++queue->next);
    return queue->next;
}

/* For the writer. */

static inline uint64_t bine_queue_taken(const bine_queue_t *queue)
{
    return atomic_load_explicit(&queue->mailbox->taken, memory_order_acquire);
}

static inline void bine_queue_post(bine_queue_t *queue)
{
    bine_slot_t *slot = queue->next_slot;
    atomic_store_explicit(&slot->stamp, bine_queue_step(queue), memory_order_release);
}

/* For the reader. */

/* The slot `ahead` positions after the next one to take, or NULL if it has not been posted. */
static inline const bine_slot_t *bine_queue_peek(const bine_queue_t *queue, uint64_t ahead)
{
    const bine_slot_t *slot =
        0 == ahead ? queue->next_slot : bine_queue_slot(queue, queue->next + ahead);
    uint64_t stamp = atomic_load_explicit(&slot->stamp, memory_order_acquire);
    return stamp == queue->next + ahead + 1 ? slot : NULL;
}

/* Lets a reader wait for the first slot without any lock, and without looking at anything else. */
typedef struct bine_watch_t {
    const _Atomic uint64_t *stamp; /* NULL if there is nothing to watch */
    uint64_t awaited;
} bine_watch_t;

static inline bine_watch_t bine_queue_watch(const bine_queue_t *queue)
{
    return (bine_watch_t){&queue->next_slot->stamp, queue->next + 1};
}

static inline bool bine_watch_is_quiet(bine_watch_t watch)
{
    return NULL != watch.stamp
           && atomic_load_explicit(watch.stamp, memory_order_relaxed) < watch.awaited;
}

/* A pause between two polls. A tighter loop would keep taking the cache line from its writer. */
static inline void bine_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* Tells the writer that its reader is at work, though it takes no slot. */
static inline void bine_queue_raise_heartbeat(bine_queue_t *queue)
{
    uint64_t beats = atomic_load_explicit(&queue->mailbox->heartbeat, memory_order_relaxed);
    atomic_store_explicit(&queue->mailbox->heartbeat, beats + 1, memory_order_relaxed);
}

static inline void bine_queue_take(bine_queue_t *queue)
{
    /* This fetches something only if the writer is that far ahead, and is free otherwise. */
    __builtin_prefetch(bine_queue_slot(queue, queue->next + 4));
    atomic_store_explicit(&queue->mailbox->taken, bine_queue_step(queue), memory_order_release);
}

#endif
