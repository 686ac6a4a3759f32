/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "unit/transport/support.h"

#include "tools/analysis/dice.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/uio.h>

#define KEYS 65521

_Thread_local kernel_t kernel = {.allowance = INT_MAX};

static uint32_t pool[(LONGEST_BYTES + KEYS) / sizeof(uint32_t) + 1];

__attribute__((constructor)) static void fill_pool(void)
{
    for (size_t i = 0; i < sizeof(pool) / sizeof(pool[0]); ++i) {
        pool[i] = bine_scramble(0, 0, (int) i);
    }
}

const char *noise(uint32_t key)
{
    return (const char *) pool + key % KEYS;
}

node_t node_create(size_t spill_bytes)
{
    size_t bytes = bine_shm_region_bytes(MEMBERS);
    node_t node = {.regions = aligned_alloc(BINE_SHM_CELL_BYTES, MEMBERS * bytes)};
    EXPECT(NULL != node.regions);
    for (int member = 0; member < MEMBERS; ++member) {
        memset(node.regions + (size_t) member * bytes, 0, bine_shm_spill_offset(MEMBERS));
    }
    bine_shm_options_t options = {
        .allows_single_copy = true, .allows_remote_writes = true, .spill_bytes = spill_bytes};
    for (int member = 0; member < MEMBERS; ++member) {
        node.members[member] = bine_shm_join(node.regions, bytes, MEMBERS, member, options);
        EXPECT(NULL != node.members[member]);
    }
    return node;
}

void node_free(node_t *node)
{
    for (int member = 0; member < MEMBERS; ++member) {
        bine_shm_free(node->members[member]);
    }
    free(node->regions);
}

static ssize_t copy(const struct iovec *to, const struct iovec *from, int *count)
{
    if (kernel.allowance-- <= 0) {
        kernel.refusals++;
        errno = EPERM;
        return -1;
    }
    /* Half way, the other end gets its turn. */
    size_t half = from->iov_len / 2;
    memcpy(to->iov_base, from->iov_base, half);
    sched_yield();
    memcpy((char *) to->iov_base + half, (char *) from->iov_base + half, from->iov_len - half);
    ++*count;
    return (ssize_t) from->iov_len;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
ssize_t process_vm_readv(pid_t process, const struct iovec *here, unsigned long here_count,
                         const struct iovec *there, unsigned long there_count, unsigned long flags)
{
    EXPECT(0 != process && 1 == here_count && 1 == there_count && 0 == flags);
    return copy(here, there, &kernel.reads);
}

ssize_t process_vm_writev(pid_t process, const struct iovec *here, unsigned long here_count,
                          const struct iovec *there, unsigned long there_count, unsigned long flags)
{
    EXPECT(0 != process && 1 == here_count && 1 == there_count && 0 == flags);
    return copy(there, here, &kernel.writes);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
