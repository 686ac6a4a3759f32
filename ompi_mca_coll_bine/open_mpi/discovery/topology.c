/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/discovery/topology.h"

#include "coll_bine.h"
#include "core/site/fingerprint.h"
#include "core/site/names.h"
#include "core/site/shapes.h"
#include "ompi/mca/topo/topo.h"
#include "open_mpi/discovery/exchange.h"
#include "open_mpi/discovery/location.h"
#include "open_mpi/settings/agreement.h"
#include "open_mpi/settings/devices.h"
#include "open_mpi/settings/pml.h"
#include "open_mpi/settings/single_copy.h"
#include "open_mpi/workarounds/workarounds.h"

#include <stdio.h>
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

/* The obstacles that make bine hand a call over, whichever algorithm was chosen. */
static const bine_constraint_t host_buffers = {
    .reason = "UCX has an accelerator that Open MPI does not know; see coll_bine_host_buffers"};
static const bine_constraint_t one_architecture = {.reason =
                                                       "the ranks have different architectures"};
static const bine_constraint_t bine_everywhere = {
    .reason = "the communicator has ranks of a job without bine, or with another priority"};
static const bine_constraint_t progressing_pml = {
    .reason = "pml/cm is compiled in, and its blocking send would leave collectives standing"};

static const bine_constraint_t known_ranks = {.reason =
                                                  "the ranks come from a session or from several "
                                                  "jobs, and this call cannot wait to ask them"};

#define SIZES_BYTES 128

static bine_known_group_t world;
static atomic_bool is_world_known;
static bine_location_t own;
static bine_grid_t torus; /* from coll_bine_cart_dims, if is_network is set */

void mca_coll_bine_locate_process(void)
{
    own = mca_coll_bine_find_location();
    const char *dimensions = bine_settings.cart_dims;
    bine_complaint_t ignored;
    if (NULL == dimensions || !bine_parse_torus(dimensions, &torus, &ignored)) {
        torus.is_network = false;
    }
}

static int share_memory(ompi_communicator_t *comm, bine_discovery_t *found)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const bine_settings_t *values = &bine_settings;
    bine_node_memory_settings_t settings = {
        .directory = NULL == values->shm_directory ? "" : values->shm_directory,
        .limit_bytes = values->shm_size,
        .allows_single_copy = mca_coll_bine_allows_single_copy(),
        .cores = values->shm_cores};
    int failure;
    int error = bine_discovery_share_memory(comm, &settings, found, &failure);

    int level = 0 == ompi_comm_rank(comm) ? 1 : 2;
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
    error = OMPI_SUCCESS == error ? bine_exchange_maxima(&claim, 1, comm) : error;
    if (OMPI_SUCCESS == error && bine_exchange_claim(true, comm) == claim
        && !atomic_flag_test_and_set(&has_warned)) {
        bine_show_help("no-shared-memory", ompi_process_info.nodename,
                       '\0' == settings.directory[0] ? "none" : settings.directory,
                       strerror(failure));
    }
    return error;
}

static bine_model_t model_for(mca_coll_bine_wire_t slowest)
{
    bine_transport_t usual = slowest.is_tcp ? bine_tcp : bine_fabric;
    usual.eager_bytes = 0 != slowest.eager_bytes ? slowest.eager_bytes : usual.eager_bytes;
    return (bine_model_t){bine_prices_of(&bine_settings.node, &bine_shared_memory),
                          bine_prices_of(&bine_settings.network, &usual)};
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
        words[LOCATION] = bine_fingerprint_add(words[LOCATION], own.keys[level]);
        words[INNER_LEVELS] |= level < BINE_NODE && 0 != own.keys[level];
        if (level >= BINE_GROUP && 0 != own.keys[level]) {
            words[NETWORK_LEVELS] = (uint64_t) (level - BINE_NODE);
        }
    }
    words[LOCATION_COMPLEMENT] = ~words[LOCATION];
    int error = bine_exchange_maxima(words, WORD_COUNT, comm);
    if (OMPI_SUCCESS != error) {
        return error;
    }
    if (0 != words[MISTAKE]) {
        mca_coll_bine_stop_together(bine_exchange_claim(true, comm) == words[MISTAKE], comm);
    }
    if (words[ARCHITECTURE] != ~words[ARCHITECTURE_COMPLEMENT]) {
        group->obstacle = &one_architecture;
        return OMPI_SUCCESS;
    }
    if (words[SETTINGS] != ~words[SETTINGS_COMPLEMENT]) {
        return mca_coll_bine_stop_for_settings(comm);
    }
    bool has_hidden_devices = 0 != (words[WIRE] & HIDDEN_DEVICES);
    if (has_hidden_devices || !mca_coll_bine_pml_makes_progress()) {
        group->obstacle = has_hidden_devices ? &host_buffers : &progressing_pml;
        return OMPI_SUCCESS;
    }
    group->model =
        model_for((mca_coll_bine_wire_t){0 != (words[WIRE] & ONLY_TCP), (uint32_t) ~words[WIRE]});
    /* The levels at which any rank has a key. */
    unsigned levels = (1U << (BINE_GROUP + words[NETWORK_LEVELS]))
                      - (1U << (0 != words[INNER_LEVELS] ? BINE_CACHE : BINE_NODE));
    bool are_together = words[LOCATION] == ~words[LOCATION_COMPLEMENT];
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
    *grid = (bine_grid_t){.is_network = bine_settings.cart_is_torus};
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
    bine_log(verbosity, "topology of %d ranks: %s (%s)", size, text,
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
    bine_log(level, "grid of %d ranks: %s (%s)", size, text,
             grid->is_network ? "the network" : "logical");
}

void mca_coll_bine_discover_world(void)
{
    /* MPI_Init enables yielding only later, and ranks that share a core would spin until then. */
    bool yields = opal_progress_set_yield_when_idle(true);
    int error = ask_ranks(&ompi_mpi_comm_world.comm, &world);
    opal_progress_set_yield_when_idle(yields);
    if (OMPI_SUCCESS != error) {
        bine_show_help("no-discovery", opal_strerror(error));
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

static bool must_ask(const ompi_communicator_t *comm)
{
    return !bine_descends_from_world(comm) || !is_world_known;
}

bool mca_coll_bine_open_topology(mca_coll_bine_topology_t *topology, bine_comm_t *comm)
{
    if (!mca_coll_bine_is_in_all_jobs(comm->host)) {
        topology->obstacle = &bine_everywhere;
        comm->is_known = true;
    }
    return must_ask(comm->host) || NULL != world.obstacle
           || bine_discovery_derive(comm->host, &world.found, &topology->found);
}

void mca_coll_bine_close_topology(mca_coll_bine_topology_t *topology)
{
    bine_discovery_free(&topology->found);
    bine_group_cache_release(topology->group);
    topology->group = NULL;
}

static int ask_new_group(ompi_communicator_t *comm, uint64_t serial, bine_known_group_t **group)
{
    /* Free the unused group first, since its shared memory counts towards coll_bine_shm_size. */
    bine_group_cache_trim();
    bine_known_group_t *new_group = calloc(1, sizeof(*new_group));
    int error = bine_exchange_memory_verdict(NULL != new_group, comm);
    if (NULL == new_group || OMPI_SUCCESS != error
        || OMPI_SUCCESS != (error = ask_ranks(comm, new_group))) {
        free(new_group);
        return OMPI_SUCCESS == error ? OMPI_ERR_OUT_OF_RESOURCE : error;
    }
    bine_group_cache_add(comm, serial, new_group);
    *group = new_group;
    return OMPI_SUCCESS;
}

static int ask_group(mca_coll_bine_topology_t *topology, ompi_communicator_t *comm)
{
    mca_coll_bine_close_topology(topology);
    uint64_t serial;
    int error = bine_group_cache_find(comm, &topology->group, &serial);
    if (OMPI_SUCCESS == error && NULL == topology->group) {
        error = ask_new_group(comm, serial, &topology->group);
    }
    if (OMPI_SUCCESS != error) {
        return error;
    }
    const bine_known_group_t *group = topology->group;
    return NULL != group->obstacle || bine_discovery_share(comm, &group->found, &topology->found)
               ? OMPI_SUCCESS
               : OMPI_ERR_OUT_OF_RESOURCE;
}

static void log_findings(const bine_comm_t *comm, int level, bool is_derived)
{
    int size = ompi_comm_size(comm->host);
    log_topology(level, comm->topology, size, is_derived);
    if (bine_call_spans_nodes(&(bine_call_t){.topology = comm->topology})) {
        const bine_prices_t *prices = &comm->model->network;
        bine_log(level,
                 "network of %d ranks: a round costs %zu bytes and a message %zu; eager up to %zu",
                 size, prices->round, prices->message, prices->eager_bytes);
    }
    if (NULL != comm->grid) {
        log_grid(level, comm->grid, size);
    }
}

static int discover(mca_coll_bine_topology_t *topology, bine_comm_t *comm, bool is_derived)
{
    int error = is_derived ? OMPI_SUCCESS : ask_group(topology, comm->host);
    if (OMPI_SUCCESS != error) {
        return error;
    }
    const bine_known_group_t *group = is_derived ? &world : topology->group;
    topology->obstacle = group->obstacle;
    if (NULL != group->obstacle) {
        return OMPI_SUCCESS;
    }
    const bine_discovery_t *found = &topology->found;
    comm->model = &group->model;
    comm->topology = found->map->topology;
    comm->fingerprint = add_model(found->map->fingerprint, &group->model);
    comm->lacks_shared_memory = found->lacks_shared_memory;
    comm->shm_access = found->access;
    if (find_grid(comm->host, &topology->grid)) {
        comm->grid = &topology->grid;
        comm->fingerprint = add_grid(comm->fingerprint, comm->grid);
    }
    int level = 0 == ompi_comm_rank(comm->host) ? 1 : 2;
    if (bine_settings.verbose >= level) {
        log_findings(comm, level, is_derived);
    }
    return OMPI_SUCCESS;
}

/*
 * Whether a call may wait for the other ranks to exchange locations. By default, only one that
 * synchronises them anyway may. With a forced algorithm, any may that programs do not skip.
 */
static bool may_wait_to_ask(bine_collective_t collective, bine_form_t form)
{
    int forced = bine_forced_algorithm(collective);
    if (BINE_AUTO == forced || BINE_FALLBACK == forced) {
        return BINE_BLOCKING == form && bine_collective_in(collective, BINE_SYNCHRONISING);
    }
    return BINE_BLOCKING != form || !bine_collective_in(collective, BINE_SKIPPABLE);
}

int mca_coll_bine_complete_topology(mca_coll_bine_topology_t *topology, bine_comm_t *comm,
                                    bine_collective_t collective, bine_form_t form,
                                    const bine_constraint_t **obstacle)
{
    bool is_derived = !must_ask(comm->host);
    bool is_known = atomic_load_explicit(&comm->is_known, memory_order_acquire);
    /*
     * MPI_Comm_idup's nonblocking calls may come before the exchange on one rank and after it on
     * another. So nonblocking calls never use the result of an exchange.
     */
    if (!is_derived
        && (BINE_NONBLOCKING == form || (!is_known && !may_wait_to_ask(collective, form)))) {
        *obstacle = &known_ranks;
        return OMPI_SUCCESS;
    }
    int error = OMPI_SUCCESS;
    if (!is_known) {
        /* MPI_Comm_idup may call from another thread. No message is sent under the lock. */
        static bine_lock_t lock = BINE_UNLOCKED;
        if (is_derived) {
            bine_lock(&lock);
        }
        error = comm->is_known ? OMPI_SUCCESS : discover(topology, comm, is_derived);
        comm->is_known = OMPI_SUCCESS == error;
        if (is_derived) {
            bine_unlock(&lock);
        }
    }
    *obstacle = topology->obstacle;
    return error;
}
