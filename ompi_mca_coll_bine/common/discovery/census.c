/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/discovery/census.h"

#include "common/discovery/exchange.h"
#include "common/discovery/location.h"
#include "common/messages.h"
#include "common/settings/agreement.h"
#include "core/site/fingerprint.h"
#include "engine/settings.h"

#include <string.h>

/*
 * The words of the first exchange, which finds each word's maximum. A value is equal on all ranks
 * if its maximum is the complement of the maximum of its complements.
 */
enum {
    SETTINGS,
    SETTINGS_COMPLEMENT,
    LOCATION,
    LOCATION_COMPLEMENT,
    INNER_LEVELS,
    NETWORK_LEVELS,
    MISTAKE,
    ARCHITECTURE,
    ARCHITECTURE_COMPLEMENT,
    WIRE, /* the two flags below, and under them the complement of the eager limit */
    WORD_COUNT
};

#define HIDDEN_DEVICES (UINT64_C(1) << 33)
#define ONLY_TCP (UINT64_C(1) << 32)

static const bine_constraint_t one_architecture = {.reason =
                                                       "the ranks have different architectures"};

static bine_location_t own;

void bine_locate_process(void)
{
    own = bine_find_location();
}

static int share_memory(bine_host_comm_t *comm, bine_discovery_t *found)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const bine_settings_t *values = &bine_settings;
    bine_node_memory_settings_t settings = {
        .directory = NULL == values->shm_directory ? "" : values->shm_directory,
        .limit_bytes = values->shm_size,
        .allows_single_copy = bine_host_allows_single_copy(),
        .cores = values->shm_cores};
    int failure;
    int error = bine_discovery_share_memory(comm, &settings, found, &failure);

    int level = 0 == bine_host_rank(comm) ? 1 : 2;
    if (NULL != found->access.shm) {
        bine_log(level, "shared memory for %d ranks, %s single copy%s", found->map->node.size,
                 found->access.shm->options.allows_single_copy ? "with" : "without",
                 found->access.shm->is_oversubscribed ? ", oversubscribed" : "");
    } else if (BINE_NODE_MEMORY_OVER_LIMIT == failure) {
        bine_log(level, "no shared memory for %d ranks: coll_bine_shm_size is used up",
                 found->map->node.size);
    }
    /* Only the lowest rank with a failure reports it, however many nodes have one. */
    uint64_t claim =
        bine_exchange_claim(0 != failure && BINE_NODE_MEMORY_OVER_LIMIT != failure, comm);
    error = BINE_SUCCESS == error ? bine_exchange_maxima(&claim, 1, comm) : error;
    if (BINE_SUCCESS == error && bine_exchange_claim(true, comm) == claim
        && !atomic_flag_test_and_set(&has_warned)) {
        bine_show_help("no-shared-memory", bine_host_own_node_name(),
                       '\0' == settings.directory[0] ? "none" : settings.directory,
                       strerror(failure));
    }
    return error;
}

static bine_model_t model_for(bool has_only_tcp, size_t eager_bytes)
{
    bine_transport_t usual = has_only_tcp ? bine_tcp : bine_fabric;
    usual.eager_bytes = 0 != eager_bytes ? eager_bytes : usual.eager_bytes;
    return (bine_model_t){bine_prices_of(&bine_settings.node, &bine_shared_memory),
                          bine_prices_of(&bine_settings.network, &usual)};
}

int bine_census_take(bine_host_comm_t *comm, bine_census_t *group)
{
    bine_discovery_t *found = &group->found;
    uint64_t settings = bine_settings_fingerprint();
    bine_host_traits_t traits = bine_host_traits();
    uint64_t words[WORD_COUNT] = {
        [SETTINGS] = settings,
        [SETTINGS_COMPLEMENT] = ~settings,
        [MISTAKE] = bine_exchange_claim(bine_has_mistake(), comm),
        [ARCHITECTURE] = traits.architecture,
        [ARCHITECTURE_COMPLEMENT] = ~traits.architecture,
        [WIRE] = (traits.has_hidden_devices ? HIDDEN_DEVICES : 0)
                 | (traits.has_only_tcp ? ONLY_TCP : 0) | (uint32_t) ~traits.eager_bytes,
    };
    for (int level = 0; level < BINE_LEVELS; ++level) {
        words[LOCATION] = bine_fingerprint_add(words[LOCATION], own.keys[level]);
        words[INNER_LEVELS] |= level < BINE_NODE && 0 != own.keys[level];
        if (level >= BINE_GROUP && 0 != own.keys[level]) {
            words[NETWORK_LEVELS] = (uint64_t) (level - BINE_NODE);
        }
    }
    words[LOCATION_COMPLEMENT] = ~words[LOCATION];
    int error = bine_exchange_maxima(words, WORD_COUNT, comm);
    if (BINE_SUCCESS != error) {
        return error;
    }
    if (0 != words[MISTAKE]) {
        bine_stop_together(bine_exchange_claim(true, comm) == words[MISTAKE], comm);
    }
    if (words[ARCHITECTURE] != ~words[ARCHITECTURE_COMPLEMENT]) {
        group->obstacle = &one_architecture;
        return BINE_SUCCESS;
    }
    if (words[SETTINGS] != ~words[SETTINGS_COMPLEMENT]) {
        return bine_stop_for_settings(comm);
    }
    group->obstacle = bine_host_obstacle(0 != (words[WIRE] & HIDDEN_DEVICES));
    if (NULL != group->obstacle) {
        return BINE_SUCCESS;
    }
    group->model = model_for(0 != (words[WIRE] & ONLY_TCP), (uint32_t) ~words[WIRE]);
    /* The levels at which any rank has a key. */
    unsigned levels = (1U << (BINE_GROUP + words[NETWORK_LEVELS]))
                      - (1U << (0 != words[INNER_LEVELS] ? BINE_CACHE : BINE_NODE));
    bool are_together = words[LOCATION] == ~words[LOCATION_COMPLEMENT];
    error = bine_discovery_gather(comm, &own, are_together ? 0 : levels, found);
    error = BINE_SUCCESS == error ? share_memory(comm, found) : error;
    if (BINE_SUCCESS != error) {
        bine_discovery_free(found);
    }
    return error;
}
