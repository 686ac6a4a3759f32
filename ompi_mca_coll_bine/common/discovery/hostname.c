/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/discovery/hostname.h"

#include "common/host.h"
#include "core/site/fingerprint.h"
#include "core/site/names.h"

#include <stdio.h>
#include <unistd.h>

void bine_hostname(char name[BINE_MAX_HOST_NAME + 1])
{
    if (0 != gethostname(name, BINE_MAX_HOST_NAME + 1)) {
        snprintf(name, BINE_MAX_HOST_NAME + 1, "%s", bine_host_own_node_name());
    }
}

/* Tells apart machines of one name that different launchers have numbered alike. */
static uint64_t kernel_key(void)
{
    char boot_id[64];
    FILE *stream = fopen("/proc/sys/kernel/random/boot_id", "r");
    if (NULL == stream) {
        return 0;
    }
    bool is_read = NULL != fgets(boot_id, sizeof(boot_id), stream);
    fclose(stream);
    return is_read ? bine_name_hash(boot_id) : 0;
}

/* Open MPI's locality flags are no substitute: two spawned jobs can disagree on each other's. */
uint64_t bine_node_key(void)
{
    uint64_t key = bine_fingerprint_add(kernel_key(), bine_name_hash(bine_host_own_node_name()));
    return bine_fingerprint_add(key, bine_host_node_number());
}
