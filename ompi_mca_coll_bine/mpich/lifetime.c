/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * bine starts at the end of MPI_Init. It ends in MPI_Finalize, with the oldest attribute of
 * MPI_COMM_SELF, so the program's own callbacks there still have it.
 */

#include "common/lifetime.h"

#include "common/doctor.h"
#include "common/settings/parameters.h"
#include "core/plan/arithmetic.h"
#include "diagnosis/lifetime.h"
#include "diagnosis/report.h"
#include "engine/calls/findings.h"
#include "engine/run/progress.h"
#include "mpich/bell_thread.h"
#include "mpich/communicator.h"
#include "mpich/datatype.h"
#include "mpich/finalize_hang.h"
#include "mpich/handshake.h"
#include "mpich/messages.h"
#include "mpich/process.h"
#include "mpich/progress.h"
#include "mpich/request.h"
#include "mpich/settings.h"
#include "mpich/waits.h"

/* The blocking calls and diagnosis of one communicator need this many. */
#define LEAST_CONTEXT_TAGS 32

_Static_assert(BINE_COLLECTIVE_COUNT + 1 + BINE_DIAGNOSIS_TAGS + 2 <= LEAST_CONTEXT_TAGS,
               "see bine_channels_open()");

static void require(int error)
{
    if (MPI_SUCCESS != error) {
        char cause[MPI_MAX_ERROR_STRING] = "";
        bine_pmpi.Error_string(error, cause, &(int){0});
        bine_show_help("no-discovery", cause);
        bine_abort_job();
    }
}

static void remove_comm(bine_handle_entry_t *entry)
{
    bine_mpich_comm_remove((bine_mpich_comm_t *) entry);
}

static void close_communicators(void)
{
    bine_mpich_waits_close();
    bine_mpich_requests_close();
    bine_handle_table_empty(&bine_mpich_comms, remove_comm);
}

/* bine's communicator stays: freeing it is fatal if a late letter of the watchdog is unmatched. */
static void close_rest(void)
{
    bine_progress_close();
    bine_engine_close();
    bine_discovery_free(&bine_mpich_census.found);
    bine_mpich_types_close();
    bine_mpich_process_close();
}

static void close_bine(bine_mpich_comm_t *world)
{
    bine_bell_thread_stop();
    if (bine_is_observing()) {
        bine_diagnosis_finalize(&world->observed);
    }
    close_communicators();
    bine_report(NULL);
    bine_findings_close();
    if (bine_is_observing()) {
        bine_diagnosis_close();
    }
    close_rest();
}

/* `world` is NULL if bine is switched off. */
static int finalize(MPI_Comm self, int key, void *world, void *state)
{
    (void) self;
    (void) key;
    (void) state;
    if (NULL != world) {
        close_bine(world);
    }
    bine_mpich_avoid_finalize_hang();
    return MPI_SUCCESS;
}

static void share_out_tags(void)
{
    int *highest = NULL;
    require(bine_pmpi.Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *) &highest, &(int){0}));
    int ids = bine_min(BINE_CONTEXT_IDS, *highest / LEAST_CONTEXT_TAGS);
    bine_mpich_context_tags = (int) ((*highest + INT64_C(1)) / ids);
    bine_context_ids_open(ids);
}

/* Returns the world's structure. Ranks that share a core would spin without the yielding. */
static bine_mpich_comm_t *take_census(void)
{
    require(bine_mpich_shake_hands(&bine_mpich_world));
    require(bine_pmpi.Comm_set_errhandler(bine_mpich_world, MPI_ERRORS_RETURN));
    require(bine_mpich_types_open() && bine_mpich_requests_open() ? MPI_SUCCESS : BINE_NO_MEMORY);
    share_out_tags();
    bine_mpich_add_hook();
    bine_locate_process();
    bine_mpich_comm_t *world = bine_mpich_comm_create(MPI_COMM_WORLD);
    bine_mpich_comm_add(world, MPI_COMM_WORLD);
    bine_mpich_yields = true;
    require(bine_census_take(&world->host, &bine_mpich_census));
    const bine_shm_t *shm = bine_mpich_census.found.access.shm;
    bine_mpich_yields = NULL != shm && shm->is_oversubscribed;
    return world;
}

static void note_missing_hook(const bine_discovery_t *found)
{
    (void) found;
    const bine_host_comm_t *world = &bine_mpich_find(MPI_COMM_WORLD)->host;
    const bine_constraint_t *obstacle = bine_mpich_form_obstacle(world, BINE_NONBLOCKING);
    if (NULL != obstacle) {
        BINE_DOCTOR_SAYS("note", "nonblocking and persistent calls go to the library: %s",
                         obstacle->reason);
    }
}

/* Returns the world's structure, or NULL if bine is switched off. */
static bine_mpich_comm_t *open_bine(void)
{
    bine_mpich_comm_t *world = take_census();
    bool is_on = bine_settings.priority >= 0;
    if (bine_settings.doctor) {
        int forms =
            NULL == bine_mpich_form_obstacle(&world->host, BINE_NONBLOCKING) ? BINE_FORM_COUNT : 1;
        bine_doctor_examine(is_on ? &bine_mpich_census : NULL, forms, NULL, note_missing_hook);
    }
    if (!is_on) {
        bine_mpich_remove_hook();
        close_communicators();
        close_rest();
        return NULL;
    }
    if (0 == bine_host_process_rank()) {
        bine_mpich_warn_of_unknown_names();
        bine_parameters_warn();
    }
    bine_findings_open();
    if (bine_is_observing()) {
        require(bine_mpich_gather_node_names() ? MPI_SUCCESS : BINE_NO_MEMORY);
        bine_diagnosis_open();
    }
    bine_mpich_comm_open(world, 0);
    bine_mpich_adopt(MPI_COMM_SELF, NULL);
    if (bine_is_observing()) {
        bine_diagnosis_start(&world->observed);
    }
    if (!bine_mpich_is_hooked() && NULL != bine_mpich_census.found.access.shm) {
        bine_bell_thread_start(bine_mpich_census.found.access.shm);
    }
    if (bine_settings.progress_thread) {
        bine_start_progress_thread(bine_mpich_has_threads);
    }
    return world;
}

static void close_at_finalize(bine_mpich_comm_t *world)
{
    int key = MPI_KEYVAL_INVALID;
    require(bine_pmpi.Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finalize, &key, NULL));
    require(bine_pmpi.Comm_set_attr(MPI_COMM_SELF, key, world));
    bine_pmpi.Comm_free_keyval(&key);
}

static int start(int error)
{
    static atomic_flag has_started = ATOMIC_FLAG_INIT;
    /* The library's MPI_Init may call its own PMPI_Init_thread, which is bine's too. */
    if (MPI_SUCCESS != error || atomic_flag_test_and_set(&has_started)) {
        return error;
    }
    if (!bine_mpich_fits()) {
        if (0 == bine_mpich_launched_rank()) {
            bine_show_help("other-abi", bine_mpich_library_path());
        }
        return error;
    }
    bine_mpich_read_settings();
    bine_mpich_process_open();
    MPI_Comm parent = MPI_COMM_NULL;
    bine_pmpi.Comm_get_parent(&parent);
    if (MPI_COMM_NULL == parent) {
        close_at_finalize(open_bine());
    } else if (0 == bine_host_process_rank() && bine_settings.report + bine_settings.verbose > 0) {
        bine_host_log("stepping aside: another job has spawned this one");
    }
    return error;
}

BINE_STAND_IN_TWICE(Init, (int *count, char ***words), (count, words))
{
    return start(BINE_ORIGINAL(Init)(count, words));
}

BINE_STAND_IN_TWICE(Init_thread, (int *count, char ***words, int wanted, int *provided),
                    (count, words, wanted, provided))
{
    return start(BINE_ORIGINAL(Init_thread)(count, words, wanted, provided));
}

BINE_STAND_IN_TWICE(Finalize, (void), ())
{
    bine_progress_stop_thread();
    if (bine_mpich_is_hooked()) {
        bine_mpich_remove_hook();
        bine_mpich_drive_requests();
    }
    return BINE_ORIGINAL(Finalize)();
}
