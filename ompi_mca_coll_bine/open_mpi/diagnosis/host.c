/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The functions of diagnosis/host.h that compat.h does not have. */

#include "diagnosis/host.h"

int bine_host_process_count(void)
{
    return (int) ompi_process_info.num_procs;
}

const char *bine_host_comm_name(const ompi_communicator_t *comm)
{
    const char *name = comm->c_name;
    return NULL == name ? "" : name;
}

void bine_host_node_name(ompi_communicator_t *comm, int rank, char name[BINE_NAME_BYTES])
{
    char *found = bine_lookup_hostname(ompi_group_get_proc_name(comm->c_local_group, rank));
    snprintf(name, BINE_NAME_BYTES, "%s", NULL == found ? "unknown" : found);
    free(found);
}

bool bine_host_owns_library(const char *file_name)
{
    static const char *const prefixes[] = {"libmpi.",   "libmpi_", "libopen-", "libopen_mpi",
                                           "liboshmem", "mca_",    "libmca_"};
    for (size_t i = 0; i < sizeof(prefixes) / sizeof(prefixes[0]); ++i) {
        if (0 == strncmp(file_name, prefixes[i], strlen(prefixes[i]))) {
            return true;
        }
    }
    return false;
}

bool bine_host_is_active(const ompi_request_t *request)
{
    /* A nonblocking call's request is freed by the test or wait that completes it. */
    return !request->req_persistent || OMPI_REQUEST_ACTIVE == request->req_state;
}

void bine_host_retain(ompi_communicator_t *comm)
{
    OBJ_RETAIN(comm);
}

void bine_host_release(ompi_communicator_t *comm)
{
    OBJ_RELEASE(comm);
}

const char *bine_type_name(const ompi_datatype_t *type)
{
    return type->name;
}

const char *bine_op_name(const ompi_op_t *op)
{
    return op->o_name;
}

bool bine_type_is_packed(const ompi_datatype_t *type)
{
    if (ompi_datatype_is_predefined(type)) {
        return MPI_PACKED == type;
    }
    /* Looking at how a type was made is slow, so that is done only for one of nothing but bytes. */
    return MPI_PACKED->super.bdt_used == type->super.bdt_used
           && MPI_PACKED
                  == ompi_datatype_get_single_predefined_type_from_args((ompi_datatype_t *) type);
}

/* Takes a list as common/datatype.c describes it, up to `end`. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is nested */
static bine_signature_t signature_of(const dt_elem_desc_t *item, const dt_elem_desc_t *end)
{
    bine_signature_t all = BINE_EMPTY_SIGNATURE;
    for (; item < end; ++item) {
        bine_signature_t next;
        if (OPAL_DATATYPE_LOOP == item->elem.common.type) {
            next = bine_signature_repeat(signature_of(item + 1, item + item->loop.items),
                                         item->loop.loops);
            item += item->loop.items;
        } else {
            next = bine_signature_repeat(bine_signature_of_basic(item->elem.common.type),
                                         (size_t) item->elem.count * item->elem.blocklen);
        }
        all = bine_signature_append(all, next);
    }
    return all;
}

/* The optimised description has merged neighbouring types into bytes, so this reads the other. */
bine_signature_t bine_type_signature(const ompi_datatype_t *type)
{
    const dt_type_desc_t *list = &type->super.desc;
    return signature_of(list->desc, list->desc + list->used);
}
