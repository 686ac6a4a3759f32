/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/shm/node.h"

#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

static bine_queue_t queue_at(char *region, int size, int reader)
{
    bine_mailbox_t *mailbox = (bine_mailbox_t *) (region + bine_shm_mailbox_offset(size, reader));
    return (bine_queue_t){mailbox, bine_shm_slot_bytes(size), bine_shm_slot_count(size) - 1, 0,
                          (bine_slot_t *) mailbox->slots};
}

bine_shm_t *bine_shm_join(char *regions, size_t region_bytes, int size, int me,
                          bine_shm_options_t options)
{
    bine_shm_t *shm = calloc(1, sizeof(*shm) + (size_t) size * sizeof(bine_peer_t));
    if (NULL == shm) {
        return NULL;
    }
    char *own = regions + (size_t) me * region_bytes;
    shm->size = size;
    shm->me = me;
    shm->options = options;
    shm->own_cells = own + bine_shm_cells_offset(size);
    for (int member = 0; member < size; ++member) {
        char *region = regions + (size_t) member * region_bytes;
        shm->peers[member] = (bine_peer_t){.in = queue_at(region, size, me),
                                           .out = queue_at(own, size, member),
                                           .cells = region + bine_shm_cells_offset(size),
                                           .spill_area = region + bine_shm_spill_offset(size),
                                           .region = (bine_region_t *) region};
    }
    for (int index = BINE_SHM_RENDEZVOUS_COUNT - 1; index >= 0; --index) {
        shm->free_rendezvous[shm->free_rendezvous_count++] = (uint16_t) index;
    }

    bine_region_t *identity = (bine_region_t *) own;
    if (0 != getentropy(&shm->token, sizeof(shm->token))) {
        shm->options.allows_single_copy = false;
    }
    identity->process = getpid();
    identity->token = shm->token;
    identity->token_address = (char *) &shm->token;
    /* On a node with more cores than a cpu_set_t holds, this fails and leaves the set empty. */
    sched_getaffinity(0, sizeof(identity->cores), &identity->cores);
    return shm;
}

void bine_shm_free(bine_shm_t *shm)
{
    for (int member = 0; member < shm->size; ++member) {
        bine_unexpected_free(&shm->peers[member].unexpected);
    }
    for (size_t context_id = 0; context_id < shm->context_count; ++context_id) {
        free(shm->generations[context_id]);
    }
    free(shm->generations);
    free(shm);
}

int bine_shm_core_count(const bine_shm_t *shm)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int member = 0; member < shm->size; ++member) {
        CPU_OR(&cores, &cores, &shm->peers[member].region->cores);
    }
    return 0 == CPU_COUNT(&cores) ? CPU_SETSIZE : CPU_COUNT(&cores);
}

uint64_t bine_shm_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t) now.tv_sec * 1000000000 + (uint64_t) now.tv_nsec;
}
