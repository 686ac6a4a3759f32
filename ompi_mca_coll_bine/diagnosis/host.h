/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * What diagnosis needs of the MPI library, beyond engine/host.h. The host's header also defines
 * BINE_HOST_BYTE, BINE_HOST_SUM and BINE_HOST_ANY_SOURCE.
 */

#ifndef BINE_DIAGNOSIS_HOST_H
#define BINE_DIAGNOSIS_HOST_H

#include "diagnosis/check/signature.h"
#include "engine/host.h"

/* For the name of a communicator, a node, a type or an op. A longer one is cut. */
#define BINE_NAME_BYTES 64

/* NOLINTBEGIN(readability-redundant-declaration): the host may have defined these inline */

/* The rank in this job's MPI_COMM_WORLD, or -1 for a process of another job. */
int bine_world_rank_of(bine_host_comm_t *comm, int rank);

/* The size of MPI_COMM_WORLD, even in a job that does not use it. */
int bine_host_process_count(void);

const char *bine_host_comm_name(const bine_host_comm_t *comm);
void bine_host_node_name(bine_host_comm_t *comm, int rank, char name[BINE_NAME_BYTES]);

/* Whether a shared object with this file name is a part of the MPI library. */
bool bine_host_owns_library(const char *file_name);

/* Whether the program has started a request, and has not yet completed it by a test or a wait. */
bool bine_host_is_active(const bine_host_request_t *request);

/* Keep a communicator alive after the program has freed it. */
void bine_host_retain(bine_host_comm_t *comm);
void bine_host_release(bine_host_comm_t *comm);

void bine_abort_job(void);

/* The first is empty for a type that has no name. The second is only for a predefined op. */
const char *bine_type_name(const bine_host_type_t *type);
const char *bine_op_name(const bine_host_op_t *op);

bine_signature_t bine_type_signature(const bine_host_type_t *type);
/* Whether a type is made of MPI_PACKED, which matches any signature. */
bool bine_type_is_packed(const bine_host_type_t *type);

/* Visits the contiguous runs of `count` elements, until `visit` returns false. */
typedef bool bine_run_visitor_t(uintptr_t address, size_t bytes, void *state);
bool bine_type_visit_runs(const bine_host_type_t *type, uintptr_t origin, size_t count,
                          bine_run_visitor_t *visit, void *state);

/* NOLINTEND(readability-redundant-declaration) */

#endif
