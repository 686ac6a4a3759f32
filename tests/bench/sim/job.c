/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "job.h"

#include "core/site/shapes.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_SIZE_ARGUMENT 6

static bine_complaint_t complaint;

static const char *set_torus(job_t *job, const char *dimensions)
{
    if (!bine_parse_torus(dimensions, &job->grid, &complaint)) {
        return complaint.text;
    }
    job->call.grid = &job->grid;
    return bine_grid_stride(&job->grid, -1) == job->call.size
               ? NULL
               : "the torus does not match the number of ranks";
}

static const char *set_groups(job_t *job, const char *groups)
{
    int size = job->call.size;
    bine_location_t *places = calloc((size_t) size, sizeof(*places));
    if (NULL == places) {
        return "out of memory";
    }
    bool parsed = true;
    for (int rank = 0; rank < size && parsed; ++rank) {
        int clusters[BINE_LEVELS];
        int count = 0;
        parsed = bine_parse_clusters_of(groups, rank, BINE_LEVELS - BINE_NODE, clusters, &count,
                                        &complaint);
        for (int i = 0; parsed && i < count; ++i) {
            places[rank].keys[BINE_NODE + i] = (uint64_t) clusters[i];
        }
    }
    job->call.topology = parsed ? bine_topology_create(size, places) : NULL;
    free(places);
    if (!parsed) {
        return complaint.text;
    }
    return NULL == job->call.topology ? "out of memory" : NULL;
}

const char *job_parse(job_t *job, int ranks, int argc, char **argv)
{
    bine_call_t *call = &job->call;
    *job = (job_t){.call = {.size = ranks, .commutative = true}};
    if (argc <= FIRST_SIZE_ARGUMENT || !bine_collective_parse(argv[1], &call->collective)) {
        return "expected COLLECTIVE ALGORITHM SEGMENT_BYTES LEVELS TORUS BYTES...";
    }
    job->algorithm = bine_algorithm_by_name(call->collective, argv[2]);
    job->is_auto = 0 == strcmp(argv[2], "auto");
    if (NULL == job->algorithm && !job->is_auto && 0 != strcmp(argv[2], "smpi")) {
        return "no such algorithm";
    }
    call->unit_bytes = bine_collective_reduces(call->collective) ? sizeof(double) : 1;
    call->segment_bytes = strtoull(argv[3], NULL, 10);
    job->sizes = argv + FIRST_SIZE_ARGUMENT;
    job->size_count = argc - FIRST_SIZE_ARGUMENT;
    const char *problem = set_groups(job, argv[4]);
    return NULL != problem || 0 == strcmp(argv[5], "none") ? problem : set_torus(job, argv[5]);
}

bine_call_t job_call(const job_t *job, int rank, int size_index)
{
    bine_call_t call = job->call;
    call.rank = rank;
    call.count = 1;
    size_t least_bytes = bine_call_bytes(&call);
    call.count = (strtoull(job->sizes[size_index], NULL, 10) + least_bytes - 1) / least_bytes;
    return call;
}
