/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "coll_bine_surroundings.h"

#include "coll_bine.h"
#include "coll_bine_place.h"
#include "settings/agreement.h"
#include "settings/devices.h"
#include "settings/pml.h"
#include "settings/single_copy.h"
#include "workarounds/workarounds.h"
#include "ompi/mca/topo/topo.h"
#include "runtime/exchange.h"
#include "site/fingerprint.h"
#include "site/names.h"
#include "site/shapes.h"

#include <stdio.h>
#include <string.h>

/* The words of the first exchange. A value is equal on all ranks if its complement's maximum fits.
 */
enum {
    SETTINGS,
    SETTINGS_COMPLEMENT,
    PLACE,
    PLACE_COMPLEMENT,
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

/* bine reads buffers with the processor and sends them as bytes, so these rule out every algorithm.
 */
static const bine_constraint_t host_buffers = {
    .reason = "UCX has an accelerator that Open MPI does not know; see coll_bine_host_buffers"};
static const bine_constraint_t one_architecture = {.reason =
                                                       "the ranks have different architectures"};
static const bine_constraint_t bine_everywhere = {
    .reason = "the communicator has ranks of a job without bine, or with another priority"};
static const bine_constraint_t progressing_pml = {
    .reason = "pml/cm is compiled in, and its blocking send would leave collectives standing"};

#define SIZES_BYTES 128

static bine_known_group_t world;
static atomic_bool is_world_known;
static bine_place_t own;
static bine_grid_t torus; /* from coll_bine_cart_dims, if is_network is set */

void mca_coll_bine_prepare_surroundings(void)
{
    own = mca_coll_bine_find_place();
    const char *dimensions = mca_coll_bine_component.cart_dims;
    bine_complaint_t ignored;
    if (NULL == dimensions || !bine_parse_torus(dimensions, &torus, &ignored)) {
        torus.is_network = false;
    }
}

static int share_memory(ompi_communicator_t *comm, bine_discovery_t *found)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const mca_coll_bine_component_t *component = &mca_coll_bine_component;
    bine_segment_settings_t settings = {
        .directory = NULL == component->shm_directory ? "" : component->shm_directory,
        .limit_bytes = component->shm_size,
        .allows_single_copy = mca_coll_bine_allows_single_copy(),
        .cores = component->shm_cores};
    int failure;
    int error = bine_discovery_share_memory(comm, &settings, found, &failure);

    int level = 0 == ompi_comm_rank(comm) ? 1 : 2;
    if (NULL != found->shm) {
        mca_coll_bine_log(level, "shared memory for %d ranks, %s single copy%s",
                          found->map->node.size,
                          found->shm->options.allows_single_copy ? "with" : "without",
                          found->shm->is_oversubscribed ? ", oversubscribed" : "");
    } else if (BINE_SEGMENT_OVER_LIMIT == failure) {
        mca_coll_bine_log(level, "no shared memory for %d ranks: coll_bine_shm_size is used up",
                          found->map->node.size);
    }
    /* One rank speaks for all nodes. */
    uint64_t claim = bine_exchange_claim(0 != failure && BINE_SEGMENT_OVER_LIMIT != failure, comm);
    error = OMPI_SUCCESS == error ? bine_exchange_maxima(&claim, 1, comm) : error;
    if (OMPI_SUCCESS == error && bine_exchange_claim(true, comm) == claim
        && !atomic_flag_test_and_set(&has_warned)) {
        mca_coll_bine_show_help("no-shared-memory", ompi_process_info.nodename,
                                '\0' == settings.directory[0] ? "none" : settings.directory,
                                strerror(failure));
    }
    return error;
}

static bine_model_t model_for(mca_coll_bine_wire_t slowest)
{
    bine_transport_t usual = slowest.is_tcp ? bine_tcp : bine_fabric;
    usual.eager_bytes = 0 != slowest.eager_bytes ? slowest.eager_bytes : usual.eager_bytes;
    return (bine_model_t){bine_prices_of(&mca_coll_bine_component.node, &bine_shared_memory),
                          bine_prices_of(&mca_coll_bine_component.network, &usual)};
}

static uint64_t add_model(uint64_t fingerprint, const bine_model_t *model)
{
    const bine_prices_t *prices = &model->network;
    return bine_fingerprint_add(
        bine_fingerprint_add(bine_fingerprint_add(fingerprint, prices->round), prices->message),
        prices->eager_bytes);
}

static int ask_ranks(ompi_communicator_t *comm, bine_known_group_t *group)
{
    bine_discovery_t *found = &group->found;
    uint64_t settings = mca_coll_bine_settings_fingerprint();
    mca_coll_bine_wire_t wire = mca_coll_bine_find_wire();
    uint64_t words[WORD_COUNT] = {
        [SETTINGS] = settings,
        [SETTINGS_COMPLEMENT] = ~settings,
        [MISTAKE] = bine_exchange_claim(mca_coll_bine_has_mistake(), comm),
        [ARCHITECTURE] = opal_local_arch,
        [ARCHITECTURE_COMPLEMENT] = ~(uint64_t) opal_local_arch,
        [WIRE] = (mca_coll_bine_has_hidden_devices() ? HIDDEN_DEVICES : 0)
                 | (wire.is_tcp ? ONLY_TCP : 0) | (uint32_t) ~wire.eager_bytes,
    };
    for (int level = 0; level < BINE_LEVELS; ++level) {
        words[PLACE] = bine_fingerprint_add(words[PLACE], own.keys[level]);
        words[INNER_LEVELS] |= level < BINE_NODE && 0 != own.keys[level];
        if (level >= BINE_GROUP && 0 != own.keys[level]) {
            words[NETWORK_LEVELS] = (uint64_t) (level - BINE_NODE);
        }
    }
    words[PLACE_COMPLEMENT] = ~words[PLACE];
    int error = bine_exchange_maxima(words, WORD_COUNT, comm);
    if (OMPI_SUCCESS != error) {
        return error;
    }
    if (0 != words[MISTAKE]) {
        mca_coll_bine_stop_together(bine_exchange_claim(true, comm) == words[MISTAKE], comm);
    }
    if (words[ARCHITECTURE] != ~words[ARCHITECTURE_COMPLEMENT]) {
        group->hazard = &one_architecture;
        return OMPI_SUCCESS;
    }
    if (words[SETTINGS] != ~words[SETTINGS_COMPLEMENT]) {
        return mca_coll_bine_stop_for_settings(comm);
    }
    bool has_hidden_devices = 0 != (words[WIRE] & HIDDEN_DEVICES);
    if (has_hidden_devices || !mca_coll_bine_pml_makes_progress()) {
        group->hazard = has_hidden_devices ? &host_buffers : &progressing_pml;
        return OMPI_SUCCESS;
    }
    group->model =
        model_for((mca_coll_bine_wire_t){0 != (words[WIRE] & ONLY_TCP), (uint32_t) ~words[WIRE]});
    /* Those at which any rank has a key. */
    unsigned levels = (1U << (BINE_GROUP + words[NETWORK_LEVELS]))
                      - (1U << (0 != words[INNER_LEVELS] ? BINE_CACHE : BINE_NODE));
    bool are_together = words[PLACE] == ~words[PLACE_COMPLEMENT];
    error = bine_discovery_gather(comm, &own, are_together ? 0 : levels, found);
    error = OMPI_SUCCESS == error ? share_memory(comm, found) : error;
    if (OMPI_SUCCESS != error) {
        bine_discovery_free(found);
    }
    return error;
}

static bool find_grid(ompi_communicator_t *comm, bine_grid_t *grid)
{
    if (torus.is_network && bine_grid_stride(&torus, -1) == ompi_comm_size(comm)) {
        *grid = torus;
        return true;
    }
    if (OMPI_COMM_CART != bine_topology_kind(comm)) {
        return false;
    }
    const mca_topo_base_comm_cart_2_2_0_t *cart = comm->c_topo->mtc.cart;
    *grid = (bine_grid_t){.is_network = mca_coll_bine_component.cart_is_torus};
    for (int i = 0; i < cart->ndims; ++i) {
        bine_grid_add_dimension(grid, cart->dims[i], 0 != cart->periods[i]);
    }
    return true;
}

static uint64_t add_grid(uint64_t fingerprint, const bine_grid_t *grid)
{
    for (int i = 0; i < grid->dimension_count; ++i) {
        fingerprint =
            bine_fingerprint_add(fingerprint, 2 * (uint64_t) grid->sizes[i] + grid->periodic[i]);
    }
    return bine_fingerprint_add(fingerprint, grid->is_network);
}

/* Writes the sizes of consecutive clusters, such as 3+1, as far as they fit. */
static const char *write_sizes(char text[SIZES_BYTES], const bine_level_t *level)
{
    size_t used = 0;
    for (int i = 0; i < level->count && used < SIZES_BYTES; ++i) {
        used += (size_t) snprintf(text + used, SIZES_BYTES - used, "%s%d", 0 == i ? "" : "+",
                                  bine_cluster_size(level, i));
    }
    if (used >= SIZES_BYTES) {
        memcpy(text + SIZES_BYTES - sizeof("..."), "...", sizeof("..."));
    }
    return text;
}

static void log_topology(int verbosity, const bine_topology_t *topology, int size, bool is_derived)
{
    bine_level_t whole = {.count = 1, .first = (int[]){0, size}};
    char text[BINE_LEVELS * (SIZES_BYTES + BINE_LEVEL_NAME_BYTES + 4)];
    int used = 0;
    for (int i = 0; i < BINE_LEVELS; ++i) {
        if (bine_level_is_shown(topology, i)) {
            used += snprintf(text + used, sizeof(text) - (size_t) used, "%s%s %s",
                             0 == used ? "" : ", ",
                             bine_level_name(i, (char[BINE_LEVEL_NAME_BYTES]){0}),
                             write_sizes((char[SIZES_BYTES]){0},
                                         NULL == topology ? &whole : &topology->levels[i]));
        }
    }
    mca_coll_bine_log(verbosity, "topology of %d ranks: %s (%s)", size, text,
                      is_derived ? "derived" : "exchanged");
}

static void log_grid(int level, const bine_grid_t *grid, int size)
{
    char text[BINE_MAX_DIMENSIONS * 16] = "1";
    size_t used = 0;
    for (int i = 0; i < grid->dimension_count; ++i) {
        used += (size_t) snprintf(text + used, sizeof(text) - used, "%s%d%s", 0 == i ? "" : "x",
                                  grid->sizes[i], grid->periodic[i] ? "p" : "");
    }
    mca_coll_bine_log(level, "grid of %d ranks: %s (%s)", size, text,
                      grid->is_network ? "the network" : "logical");
}

void mca_coll_bine_discover_world(void)
{
    /* MPI_Init sets this only later, and ranks that share a core would spin their turns away. */
    bool yields = opal_progress_set_yield_when_idle(true);
    int error = ask_ranks(&ompi_mpi_comm_world.comm, &world);
    opal_progress_set_yield_when_idle(yields);
    if (OMPI_SUCCESS != error) {
        mca_coll_bine_show_help("no-discovery", opal_strerror(error));
        bine_abort_job();
    }
    is_world_known = true;
}

const bine_known_group_t *mca_coll_bine_world(void)
{
    return is_world_known ? &world : NULL;
}

void mca_coll_bine_forget_world(void)
{
    bine_group_cache_trim();
    bine_discovery_free(&world.found);
    world = (bine_known_group_t){0};
    is_world_known = false;
}

bool mca_coll_bine_needs_exchange(const ompi_communicator_t *comm)
{
    return !bine_descends_from_world(comm) || !is_world_known;
}

/* Its address keeps this communicator's decisions apart from those of the others. */
static void step_aside(mca_coll_bine_surroundings_t *surroundings, const bine_constraint_t *hazard)
{
    surroundings->hazard = hazard;
    surroundings->fingerprint = (uintptr_t) hazard;
    surroundings->is_known = true;
}

bool mca_coll_bine_open_surroundings(ompi_communicator_t *comm,
                                     mca_coll_bine_surroundings_t *surroundings)
{
    if (!mca_coll_bine_is_in_all_jobs(comm)) {
        step_aside(surroundings, &bine_everywhere);
    }
    return mca_coll_bine_needs_exchange(comm) || NULL != world.hazard
           || bine_discovery_derive(comm, &world.found, &surroundings->found);
}

void mca_coll_bine_close_surroundings(mca_coll_bine_surroundings_t *surroundings)
{
    bine_discovery_free(&surroundings->found);
    bine_group_cache_release(surroundings->group);
    surroundings->group = NULL;
}

static int get_to_know(ompi_communicator_t *comm, uint64_t serial, bine_known_group_t **group)
{
    /* Its shared memory may be needed. */
    bine_group_cache_trim();
    bine_known_group_t *new_group = calloc(1, sizeof(*new_group));
    int error = NULL == new_group ? OMPI_ERR_OUT_OF_RESOURCE : ask_ranks(comm, new_group);
    if (OMPI_SUCCESS != error) {
        free(new_group);
        return error;
    }
    bine_group_cache_add(comm, serial, new_group);
    *group = new_group;
    return OMPI_SUCCESS;
}

static int exchange(ompi_communicator_t *comm, mca_coll_bine_surroundings_t *surroundings)
{
    mca_coll_bine_close_surroundings(surroundings);
    uint64_t serial;
    int error = bine_group_cache_find(comm, &surroundings->group, &serial);
    if (OMPI_SUCCESS == error && NULL == surroundings->group) {
        error = get_to_know(comm, serial, &surroundings->group);
    }
    if (OMPI_SUCCESS != error) {
        return error;
    }
    const bine_known_group_t *group = surroundings->group;
    return NULL != group->hazard || bine_discovery_share(comm, &group->found, &surroundings->found)
               ? OMPI_SUCCESS
               : OMPI_ERR_OUT_OF_RESOURCE;
}

static int discover(ompi_communicator_t *comm, mca_coll_bine_surroundings_t *surroundings)
{
    const bine_discovery_t *found = &surroundings->found;
    bool is_derived = !mca_coll_bine_needs_exchange(comm);
    int error = is_derived ? OMPI_SUCCESS : exchange(comm, surroundings);
    if (OMPI_SUCCESS != error) {
        return error;
    }
    const bine_known_group_t *group = is_derived ? &world : surroundings->group;
    if (NULL != group->hazard) {
        step_aside(surroundings, group->hazard);
        return OMPI_SUCCESS;
    }
    surroundings->model = &group->model;
    surroundings->fingerprint = add_model(found->map->fingerprint, &group->model);
    if (find_grid(comm, &surroundings->grid_storage)) {
        surroundings->grid = &surroundings->grid_storage;
        surroundings->fingerprint = add_grid(surroundings->fingerprint, surroundings->grid);
    }

    int level = 0 == ompi_comm_rank(comm) ? 1 : 2;
    if (mca_coll_bine_component.verbose >= level) {
        log_topology(level, found->topology, ompi_comm_size(comm), is_derived);
        if (bine_call_spans_nodes(&(bine_call_t){.topology = found->topology})) {
            const bine_prices_t *prices = &surroundings->model->network;
            mca_coll_bine_log(level,
                              "network of %d ranks: a round costs %zu bytes and a message %zu; "
                              "eager up to %zu",
                              ompi_comm_size(comm), prices->round, prices->message,
                              prices->eager_bytes);
        }
        if (NULL != surroundings->grid) {
            log_grid(level, surroundings->grid, ompi_comm_size(comm));
        }
    }
    return OMPI_SUCCESS;
}

int mca_coll_bine_discover(ompi_communicator_t *comm, mca_coll_bine_surroundings_t *surroundings)
{
    /* MPI_Comm_idup's calls may come from another thread. They never lead to an exchange. */
    static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;
    bool is_local = !mca_coll_bine_needs_exchange(comm);
    if (is_local) {
        OPAL_THREAD_LOCK(&lock);
    }
    int error = surroundings->is_known ? OMPI_SUCCESS : discover(comm, surroundings);
    surroundings->is_known = OMPI_SUCCESS == error;
    if (is_local) {
        OPAL_THREAD_UNLOCK(&lock);
    }
    return error;
}
