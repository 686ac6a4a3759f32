/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/diagnosis/lifetime.h"

#include "diagnosis/check/check.h"
#include "diagnosis/lifetime.h"
#include "ompi/attribute/attribute.h"
#include "open_mpi/workarounds/observed_requests.h"

static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;
static bool is_open;

/* Open MPI calls `function` when it deletes the communicator's attributes, the oldest last. */
static bool call_at_free(ompi_communicator_t *comm, MPI_Comm_delete_attr_function *function,
                         bine_observed_t *observed)
{
    ompi_attribute_fn_ptr_union_t on_copy;
    ompi_attribute_fn_ptr_union_t on_delete = {.attr_communicator_delete_fn = function};
    /* The callback's type differs between versions of Open MPI. */
    on_copy.attr_communicator_copy_fn =
        (__typeof__(on_copy.attr_communicator_copy_fn)) (void (*)(void)) MPI_COMM_NULL_COPY_FN;
    int key = MPI_KEYVAL_INVALID;
    if (OMPI_SUCCESS
        != ompi_attr_create_keyval(COMM_ATTR, on_copy, on_delete, &key, NULL, 0, NULL)) {
        return false;
    }
    int error = ompi_attr_set_c(COMM_ATTR, comm, &comm->c_keyhash, key, observed, false);
    ompi_attr_free_keyval(COMM_ATTR, &key, false);
    return OMPI_SUCCESS == error;
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF first, so this runs after the program's. */
static int finalize(MPI_Comm self, int key, void *world, void *state)
{
    (void) self;
    (void) key;
    (void) state;
    bine_diagnosis_finalize(world);
    return MPI_SUCCESS;
}

static void finish_checks(void *unused)
{
    (void) unused;
    bine_check_finish();
}

static void observe_world(bine_observed_t *world)
{
    if (!call_at_free(&ompi_mpi_comm_self.comm, finalize, world)) {
        bine_show_help("no-diagnosis");
        bine_abort_job();
    }
    bine_diagnosis_start(world);
}

static void warn_once(const char *topic, atomic_flag *was_said, ompi_communicator_t *comm)
{
    if (0 == ompi_comm_rank(comm) && ompi_comm_size(comm) > 1
        && !atomic_flag_test_and_set(was_said)) {
        bine_show_help(topic);
    }
}

void mca_coll_bine_observe(bine_observed_t *observed, bine_comm_t *comm, bool has_tags)
{
    opal_mutex_lock(&lock);
    if (!is_open) {
        is_open = true;
        mca_coll_bine_open_observed_requests();
        bine_diagnosis_open();
        if (bine_settings.check) {
            bine_call_after_last_session(finish_checks);
        }
    }
    opal_mutex_unlock(&lock);

    ompi_communicator_t *host = comm->host;
    /* Another job may have other settings, and would not answer a check. */
    bine_diagnosis_add(observed, comm, bine_descends_from_world(host),
                       has_tags && !OMPI_COMM_IS_DYNAMIC(host));

    static atomic_flag was_said[] = {ATOMIC_FLAG_INIT, ATOMIC_FLAG_INIT};
    if (&ompi_mpi_comm_world.comm == host) {
        observe_world(observed);
    } else if (bine_settings.check && !observed->is_checked) {
        warn_once("no-check", &was_said[0], host);
    }
    if (bine_settings.watchdog.seconds > 0 && 0 == observed->identity) {
        warn_once("no-watchdog", &was_said[1], host);
    }
}

void mca_coll_bine_stop_observing(bine_observed_t *observed)
{
    if (NULL != observed->comm) {
        bine_diagnosis_remove(observed, &ompi_mpi_comm_world.comm == observed->comm->host);
    }
}

void mca_coll_bine_close_diagnosis(void)
{
    if (!is_open) {
        return;
    }
    is_open = false;
    mca_coll_bine_close_observed_requests();
    bine_diagnosis_close();
}
