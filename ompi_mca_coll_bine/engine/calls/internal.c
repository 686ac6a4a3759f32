/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/calls/internal.h"

#include "core/select/defaults.h"

static bine_entry_t *entry_for(const bine_comm_t *comm, bine_description_t *description)
{
    bine_decision_t decision = bine_default(&description->call);
    description->internal = decision.algorithm;
    bine_entry_t *entry = bine_cache_search(description);
    if (NULL != entry) {
        return entry;
    }
    const bine_shm_t *shm = comm->shm_access.shm;
    bine_copy_conditions_t conditions = {.members = NULL == shm ? 1 : comm->shm_access.member_count,
                                         .is_oversubscribed = NULL != shm && shm->is_oversubscribed,
                                         .is_request = BINE_BLOCKING != description->form};
    return bine_cache_add(description, &decision,
                          bine_choose_copying(&description->call, &conditions), NULL);
}

bine_operation_t *bine_internal_bind(const bine_comm_t *comm, const bine_arguments_t *arguments,
                                     bine_description_t *description)
{
    static const bine_comm_t unknown = {.lacks_shared_memory = true};
    comm = NULL == comm ? &unknown : comm;
    bine_arguments_describe(arguments, description);
    bine_comm_locate(comm, &description->call);
    description->layout.is_request = BINE_BLOCKING != description->form;

    bine_operation_t *operation = bine_operation_take(description);
    if (NULL == operation) {
        return NULL;
    }
    operation->entry = entry_for(comm, description);
    if (NULL == operation->entry) {
        bine_operation_return(operation);
        return NULL;
    }
    bine_operation_bind(operation, arguments, description, &comm->shm_access);
    return operation;
}
