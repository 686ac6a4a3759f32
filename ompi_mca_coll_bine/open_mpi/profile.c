/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The profile starts with the first module. The ranks merge their rows when MPI_Finalize deletes
 * the attributes of MPI_COMM_SELF. bine's is the oldest, so it is deleted after the program's.
 */

#include "open_mpi/profile.h"

#include "coll_bine.h"
#include "diagnosis/profile/output.h"
#include "ompi/attribute/attribute.h"
#include "open_mpi/workarounds/timed_requests.h"

#include <stdlib.h>

static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;
static uint32_t module_count;
static double start_time;
static bool has_ended;
static bine_output_path_t path;

/* Without a world, as in a job that has only sessions, rank 0 shows its own calls. */
static void end(ompi_communicator_t *world)
{
    has_ended = true;
    bine_profile_t profile = bine_profile_merge(world, bine_timer_now() - start_time);
    if (0 == bine_host_process_rank()) {
        bine_profile_publish(&profile, (int) ompi_process_info.num_procs, path.text);
    }
    free(profile.rows);
}

static int end_with_world(MPI_Comm self, int key, void *value, void *state)
{
    (void) self;
    (void) key;
    (void) value;
    (void) state;
    end(&ompi_mpi_comm_world.comm);
    return MPI_SUCCESS;
}

/* A rank that went on without the attribute would leave the others waiting for its rows. */
static void await_finalize(void)
{
    ompi_communicator_t *self = &ompi_mpi_comm_self.comm;
    ompi_attribute_fn_ptr_union_t on_copy;
    ompi_attribute_fn_ptr_union_t on_delete = {.attr_communicator_delete_fn = end_with_world};
    /* The callback's type differs between versions of Open MPI. */
    on_copy.attr_communicator_copy_fn =
        (__typeof__(on_copy.attr_communicator_copy_fn)) (void (*)(void)) MPI_COMM_NULL_COPY_FN;
    int key = MPI_KEYVAL_INVALID;
    if (OMPI_SUCCESS != ompi_attr_create_keyval(COMM_ATTR, on_copy, on_delete, &key, NULL, 0, NULL)
        || OMPI_SUCCESS != ompi_attr_set_c(COMM_ATTR, self, &self->c_keyhash, key, NULL, false)) {
        bine_show_help("no-profile");
        bine_abort_job();
    }
    ompi_attr_free_keyval(COMM_ATTR, &key, false);
}

bool mca_coll_bine_profile_enable(ompi_communicator_t *comm, uint32_t *number)
{
    const char *file = bine_settings.profile_file;
    if (!bine_settings.profile && (NULL == file || '\0' == file[0])) {
        return false;
    }
    opal_mutex_lock(&lock);
    if (0 == module_count) {
        path = bine_output_path(file);
        bine_profile_requests_open();
        bine_counters_watch();
        has_ended = false;
        start_time = bine_timer_now();
    }
    *number = ++module_count;
    opal_mutex_unlock(&lock);
    if (&ompi_mpi_comm_world.comm == comm) {
        await_finalize();
    }
    return true;
}

void mca_coll_bine_profile_record(const bine_timer_t *timer, const bine_comm_t *comm,
                                  uint32_t number, const bine_arguments_t *arguments, size_t bytes,
                                  bine_form_t form, ompi_request_t **request)
{
    bine_profile_call_t call = bine_profile_describe(arguments, bytes, form);
    bine_profile_decide(&call, timer);
    call.communicator = number;
    if (atomic_load_explicit(&comm->is_known, memory_order_acquire)) {
        call.key.nodes = bine_call_clusters(&(bine_call_t){.topology = comm->topology}, BINE_NODE);
    }
    if (NULL != request) {
        bine_profile_add_request(&call, timer, *request);
    } else if (timer->is_outermost) {
        bine_profile_add_call(&call, timer->seconds);
    }
}

void mca_coll_bine_profile_close(void)
{
    if (0 == module_count) {
        return;
    }
    if (!has_ended) {
        end(NULL);
    }
    bine_profile_requests_close();
    bine_profile_rows_close();
    module_count = 0;
}
