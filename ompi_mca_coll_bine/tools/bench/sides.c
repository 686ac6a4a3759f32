/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/sides.h"

#include "tools/bench/job.h"
#include "tools/host.h"

#include <stdio.h>
#include <stdlib.h>

/* Open MPI copies out a whole text, whatever length it has announced. */
#define TEXT_BYTES ((size_t) 1 << 20)

typedef struct collective_controls_t {
    MPI_T_cvar_handle algorithm;
    MPI_T_cvar_handle segment_size;
    MPI_T_cvar_handle radix;
    size_t initial_segment;
    int initial_radix;
} collective_controls_t;

static collective_controls_t controls[BINE_COLLECTIVE_COUNT];
static bench_side_t with_bine;
static bench_side_t stock;
static bench_teams_t current_teams;

/* The handle of coll_bine_<stem><suffix>, or MPI_T_CVAR_HANDLE_NULL. */
static MPI_T_cvar_handle open_parameter(const char *stem, const char *suffix)
{
    char name[128];
    int index = 0;
    int count = 0;
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    snprintf(name, sizeof(name), "coll_bine_%s%s", stem, suffix);
    if (MPI_SUCCESS != MPI_T_cvar_get_index(name, &index)
        || MPI_SUCCESS != MPI_T_cvar_handle_alloc(index, NULL, &handle, &count)) {
        return MPI_T_CVAR_HANDLE_NULL;
    }
    return handle;
}

static void close_parameter(MPI_T_cvar_handle *handle)
{
    if (MPI_T_CVAR_HANDLE_NULL != *handle) {
        MPI_T_cvar_handle_free(handle);
    }
}

/* Going on after a failure would put one algorithm's name on another's figures. */
static void write_parameter(MPI_T_cvar_handle handle, const void *value)
{
    if (MPI_T_CVAR_HANDLE_NULL == handle || MPI_SUCCESS != MPI_T_cvar_write(handle, value)) {
        bench_complain("cannot set a parameter of coll/bine. Is the plugin of release " BINE_VERSION
                       ", and is no parameter fixed by openmpi-mca-params-override.conf?");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

bool bench_sides_read(const char *stem, const char *suffix, void *value)
{
    MPI_T_cvar_handle handle = open_parameter(stem, suffix);
    bool is_read =
        MPI_T_CVAR_HANDLE_NULL != handle && MPI_SUCCESS == MPI_T_cvar_read(handle, value);
    close_parameter(&handle);
    return is_read;
}

char *bench_sides_read_text(const char *stem, const char *suffix)
{
    char *text = bench_resize(NULL, TEXT_BYTES, 1);
    text[0] = '\0';
    bench_sides_read(stem, suffix, text);
    return text;
}

static bool component_is_usable(void)
{
    int priority = 0;
    if (bench_any(!bench_sides_read("priority", "", &priority))) {
        return bench_complain(
            BINE_FOR_MPICH
                ? "libbine_mpich.so is not loaded on every rank. Run `eval \"$(bine env)\"`."
                : "coll/bine is not loaded on every rank. Run `make install-user` or "
                  "`eval \"$(bine env)\"`, and do not leave it out of `--mca coll`.");
    }
    if (bench_any(priority < 0)) {
        return bench_complain("coll/bine is switched off by a negative coll_bine_priority");
    }
    return true;
}

static void make_strict(void)
{
    bool strict = true;
    MPI_T_cvar_handle handle = open_parameter("strict", "");
    write_parameter(handle, &strict);
    close_parameter(&handle);
}

static bench_side_t open_side(const char *preference)
{
    bench_side_t side = {0};
    MPI_Info_create(&side.preference);
    MPI_Info_set(side.preference, "ompi_comm_coll_preference", preference);
    /* Under MPICH. */
    MPI_Info_set(side.preference, "bine", '^' == preference[0] ? "false" : "true");
    return side;
}

static void free_communicators(bench_side_t *side)
{
    for (; side->count > 0; --side->count) {
        MPI_Comm_free(&side->comms[side->count - 1]);
    }
    free(side->comms);
    side->comms = NULL;
}

static void add_communicators(bench_side_t *side, MPI_Comm parent, int count)
{
    side->comms = bench_resize(side->comms, (size_t) count, sizeof(MPI_Comm));
    for (; side->count < count; ++side->count) {
        MPI_Comm_dup_with_info(parent, side->preference, &side->comms[side->count]);
    }
}

static void replace(MPI_Comm *comm, MPI_Comm by)
{
    if (MPI_COMM_WORLD != *comm) {
        MPI_Comm_free(comm);
    }
    *comm = by;
}

static MPI_Comm ring_of(MPI_Comm comm)
{
    static const int weights[2] = {1, 1};
    int rank = 0;
    int size = 0;
    int neighbors[2];
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int degree = bench_neighbors_of(rank, size, neighbors);
    MPI_Comm ring;
    MPI_Dist_graph_create_adjacent(comm, degree, neighbors, weights, degree, neighbors, weights,
                                   MPI_INFO_NULL, false, &ring);
    return ring;
}

static void make_communicators(bench_teams_t teams, int count)
{
    if (!bench_teams_equal(teams, current_teams)) {
        free_communicators(&with_bine);
        free_communicators(&stock);
        current_teams = teams;
    }
    if (stock.count >= count) {
        return;
    }
    MPI_Comm parent = MPI_COMM_WORLD;
    if (0 != teams.ranks) {
        /* The ranks that are left over get one too, and never use it. */
        int rank = 0;
        int team = bench_team_of(teams, &rank);
        MPI_Comm_split(MPI_COMM_WORLD, team + 1, rank, &parent);
    }
    if (teams.is_ring) {
        replace(&parent, ring_of(parent));
    }
    add_communicators(&with_bine, parent, count);
    add_communicators(&stock, parent, count);
    replace(&parent, MPI_COMM_NULL);
}

/*
 * A peer such as han makes communicators of its own, and bine is on those. With every collective
 * set to fall back, stock is stock there too.
 */
static void step_aside(void)
{
    int fallback = BINE_FALLBACK;
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        write_parameter(controls[i].algorithm, &fallback);
    }
}

bool bench_sides_open(void)
{
    int provided = 0;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    if (!component_is_usable()) {
        MPI_T_finalize();
        return false;
    }
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        const char *name = bine_collective_name((bine_collective_t) i);
        controls[i].algorithm = open_parameter(name, "_algorithm");
        controls[i].segment_size = open_parameter(name, "_segment_size");
        controls[i].radix = open_parameter(name, "_radix");
        bench_sides_read(name, "_segment_size", &controls[i].initial_segment);
        bench_sides_read(name, "_radix", &controls[i].initial_radix);
    }
    make_strict();
    step_aside();
    /* Naming bine puts it on top even where the peer has the higher priority. */
    with_bine = open_side("bine");
    stock = open_side("^bine");
    return true;
}

void bench_sides_renew(void)
{
    step_aside();
    free_communicators(&with_bine);
    free_communicators(&stock);
}

void bench_sides_close(void)
{
    bench_sides_renew();
    MPI_Info_free(&with_bine.preference);
    MPI_Info_free(&stock.preference);
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        close_parameter(&controls[i].algorithm);
        close_parameter(&controls[i].segment_size);
        close_parameter(&controls[i].radix);
    }
    MPI_T_finalize();
}

size_t bench_sides_initial_segment(bine_collective_t collective)
{
    return controls[collective].initial_segment;
}

int bench_sides_initial_radix(bine_collective_t collective)
{
    return controls[collective].initial_radix;
}

const bench_side_t *bench_sides_select(bine_collective_t collective, const bench_variant_t *variant,
                                       const bench_candidate_t *candidate)
{
    step_aside();
    make_communicators(variant->teams, bench_variant_communicators(variant));
    if (NULL == candidate) {
        return &stock;
    }
    if (0 != variant->fresh_calls && BINE_FALLBACK != candidate->number) {
        /* Open MPI makes a communicator with iallreduces, which bine serves in a real job. */
        write_parameter(controls[BINE_ALLREDUCE].algorithm, &bench_auto.number);
    }
    write_parameter(controls[collective].algorithm, &candidate->number);
    if (MPI_T_CVAR_HANDLE_NULL != controls[collective].segment_size) {
        write_parameter(controls[collective].segment_size, &candidate->segment_bytes);
    }
    if (MPI_T_CVAR_HANDLE_NULL != controls[collective].radix) {
        write_parameter(controls[collective].radix, &candidate->radix);
    }
    return &with_bine;
}
