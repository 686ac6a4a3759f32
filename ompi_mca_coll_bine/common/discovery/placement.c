/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/discovery/placement.h"

#include "core/site/fingerprint.h"
#include "core/site/names.h"
#include "core/site/shapes.h"
#include "engine/settings.h"

#include <stdio.h>
#include <string.h>

#define SIZES_BYTES 128

static uint64_t add_model(uint64_t fingerprint, const bine_model_t *model)
{
    const bine_prices_t *prices = &model->network;
    return bine_fingerprint_add(
        bine_fingerprint_add(bine_fingerprint_add(fingerprint, prices->round), prices->message),
        prices->eager_bytes);
}

static bool find_grid(const bine_host_comm_t *comm, bine_grid_t *grid)
{
    const char *dimensions = bine_settings.cart_dims;
    bine_complaint_t ignored;
    if (NULL != dimensions && bine_parse_torus(dimensions, grid, &ignored) && grid->is_network
        && bine_grid_stride(grid, -1) == bine_host_size(comm)) {
        return true;
    }
    *grid = (bine_grid_t){.is_network = bine_settings.cart_is_torus};
    return bine_host_read_grid(comm, grid);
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

static void log_findings(const bine_comm_t *comm, int level, bool is_derived)
{
    int size = bine_host_size(comm->host);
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

void bine_comm_place(bine_comm_t *comm, const bine_model_t *model, const bine_discovery_t *found,
                     bine_grid_t *grid, bool is_derived)
{
    comm->model = model;
    comm->topology = found->map->topology;
    comm->fingerprint = add_model(found->map->fingerprint, model);
    comm->lacks_shared_memory = found->lacks_shared_memory;
    comm->shm_access = found->access;
    if (find_grid(comm->host, grid)) {
        comm->grid = grid;
        comm->fingerprint = add_grid(comm->fingerprint, grid);
    }
    int level = 0 == bine_host_rank(comm->host) ? 1 : 2;
    if (bine_settings.verbose >= level) {
        log_findings(comm, level, is_derived);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the communicator owns it from now on */
void bine_comm_set_neighbors(bine_comm_t *comm, int *ranks, bool is_grid)
{
    int targets = bine_host_degree(comm->host, true);
    int sources = bine_host_degree(comm->host, false);
    uint64_t fingerprint = bine_fingerprint_add(is_grid, (uint64_t) targets);
    bool has_loops = false;
    for (int i = 0; i < targets + sources; ++i) {
        has_loops |= i < targets && ranks[i] == bine_host_rank(comm->host);
        fingerprint = bine_fingerprint_add(fingerprint, (uint64_t) ranks[i]);
    }
    comm->neighbors = (bine_neighbors_t){targets, sources, ranks, is_grid, has_loops};
    comm->neighbors_fingerprint = fingerprint;
}
