/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * All that the engine needs of an MPI library, which is called its host. The build names the host's
 * header in BINE_HOST_HEADER, so short functions are inlined and the boundary costs nothing.
 * open_mpi/host.h is one such header, and the engine's tests have another.
 *
 * Besides the functions below, that header defines:
 *
 *   handles   bine_host_comm_t, bine_host_type_t, bine_host_op_t, bine_host_request_t
 *             BINE_HOST_UINT64 and BINE_HOST_MAX, which are one type and one op
 *   arrays    bine_counts_t, bine_displacements_t and bine_wide_displacements_t, which are read by
 *             bine_count_at() and bine_displacement_at(); BINE_NO_ARRAY for none
 *   errors    BINE_SUCCESS, BINE_NO_MEMORY, BINE_TRUNCATED, BINE_OTHER_ERROR
 *   BINE_HOST_SPARE_TAG     a tag for bine's own messages outside collective calls
 *   BINE_HOST_WANTS_TYPES   whether even a short receive should have the type of its buffer
 *   BINE_HOST_SYNTAX        how its users set a parameter; see core/select/syntax.h
 */

#ifndef BINE_ENGINE_HOST_H
#define BINE_ENGINE_HOST_H

#include "core/select/decision.h"
#include "core/select/syntax.h"
#include "engine/attributes.h"
#include "engine/kernels.h"

#include <limits.h>

#include BINE_HOST_HEADER

struct bine_arguments_t;
struct bine_comm_t;
struct bine_counter_t;
struct bine_extract_t;

/* NOLINTBEGIN(readability-redundant-declaration): the host may have defined these inline */

/* Messages. A NULL `type` stands for bytes. The first two wait, and the next two do not. */

int bine_host_send(const void *data, size_t bytes, int rank, int tag, bool is_synchronous,
                   bine_host_comm_t *comm);
/* Changes `*bytes` to the number that have arrived. */
int bine_host_receive(void *data, size_t *bytes, int rank, int tag, bine_host_comm_t *comm);
int bine_host_start_send(const void *data, size_t count, bine_host_type_t *type, int rank, int tag,
                         bool is_synchronous, bine_host_comm_t *comm,
                         bine_host_request_t **request);
int bine_host_start_receive(void *data, size_t count, bine_host_type_t *type, int rank, int tag,
                            bine_host_comm_t *comm, bine_host_request_t **request);

/* Whether a request is complete. This makes no progress. */
bool bine_host_test(bine_host_request_t *request);
/* Both free a request and invalidate its handle. bine_host_finish() needs a complete one. */
int bine_host_finish(bine_host_request_t **request, size_t *received_bytes);
void bine_host_abandon(bine_host_request_t **request);
/* Cancels a receive. It is never called for a send. */
void bine_host_cancel(bine_host_request_t *request);

/* Below this length, a blocking send never waits for its receiver, and is the faster kind. */
extern BINE_HIDDEN size_t bine_host_injected_bytes;

/* Communicators. */

int bine_host_rank(const bine_host_comm_t *comm);
int bine_host_size(const bine_host_comm_t *comm);
/* The number of targets, or of sources, in a communicator that has a topology. */
int bine_host_degree(const bine_host_comm_t *comm, bool is_sent);
/* A number that no other existing communicator of this process has. */
uint32_t bine_host_context_id(const bine_host_comm_t *comm);
/* Reserves `count` tags, which count down, and returns the first. All ranks get the same. */
int bine_host_reserve_tags(bine_host_comm_t *comm, int count);
/* The error of a communicator that has lost a rank or is revoked, or BINE_SUCCESS. */
int bine_host_fault(bine_host_comm_t *comm);
/* Whether two messages with one tag may overtake each other. */
bool bine_host_may_reorder(const bine_host_comm_t *comm);

/*
 * Is called before each call that is not a repeat, and fills in the communicator's topology at the
 * first. Sets `*obstacle` to the reason why the host must serve this call itself, or to NULL. A
 * communicator that the host must always serve is given no topology.
 */
int bine_host_prepare(struct bine_comm_t *comm, bine_collective_t collective, bine_form_t form,
                      const bine_constraint_t **obstacle);
/* Why `auto` must leave a collective to the host, such as a forced algorithm there; or NULL. */
const bine_constraint_t *bine_host_claim(bine_collective_t collective, bine_form_t form);
/* Tells the user that a forced algorithm cannot serve a call. Fails if that is an error. */
int bine_host_refuse(struct bine_comm_t *comm, const struct bine_arguments_t *arguments,
                     struct bine_counter_t *counter);

/* Progress and threads. */

void bine_host_progress(void);
/* Whether bine_host_progress() yields the core when it has nothing to do. */
bool bine_host_yields(void);
/* Adds a callback to the progress loop, which may skip it unless it is urgent. False on failure. */
bool bine_host_add_poll(int (*function)(void), bool is_urgent);
void bine_host_remove_poll(int (*function)(void));
/* Whether several threads may be in the engine at once. */
bool bine_host_has_threads(void);

/* Datatypes and ops. */

size_t bine_type_size(const bine_host_type_t *type);
ptrdiff_t bine_type_extent(const bine_host_type_t *type);
ptrdiff_t bine_type_true_lb(const bine_host_type_t *type);
ptrdiff_t bine_type_true_ub(const bine_host_type_t *type);
size_t bine_type_alignment(const bine_host_type_t *type);
/* Whether the bytes of one element are in one piece, and in order. */
bool bine_type_is_contiguous(const bine_host_type_t *type);
bool bine_type_is_predefined(const bine_host_type_t *type);
bool bine_type_is_integer(const bine_host_type_t *type);
/* The length of the first piece of an element. */
size_t bine_type_first_run_bytes(const bine_host_type_t *type);

void bine_host_pack(const struct bine_extract_t *extract, char *packed);
void bine_host_unpack(const struct bine_extract_t *extract, const char *packed);
/* Copies an extract to the same bytes of other elements of its type, which do not overlap it. */
void bine_host_copy(const struct bine_extract_t *extract, char *elements);

bool bine_op_is_predefined(bine_host_op_t *op);
bool bine_op_is_commutative(bine_host_op_t *op);
/* The function of engine/kernels.h for an op on a type, or NULL. */
bine_kernel_t *bine_host_kernel(const bine_host_op_t *op, const bine_host_type_t *type);
/* right = left op right */
void bine_host_reduce(bine_host_op_t *op, void *left, void *right, size_t count,
                      bine_host_type_t *type);

/* Whether any buffer may be in an accelerator's memory, and whether this one is. */
extern BINE_HIDDEN bool bine_host_expects_devices;
bool bine_host_is_on_device(const void *address);

/* Output for the user. */

/* The rank in MPI_COMM_WORLD. */
int bine_host_process_rank(void);

/* Prints a line if the user's verbosity is at least `level`. */
void bine_log(int level, const char *format, ...) __attribute__((format(printf, 2, 3)));

/*
 * Both take a topic of help-mpi-coll-bine.txt and its values. The first prints the message. The
 * second records a mistake in the settings, which stops the job as it starts.
 */
void bine_show_help(const char *topic, ...);
void bine_note_mistake(const char *topic, ...);

typedef struct bine_output_path_t {
    char text[2 * PATH_MAX];
} bine_output_path_t;

/*
 * The full path of a file that is written at exit, or "" if `name` is empty. It stays right if the
 * program changes its directory, and differs in a job that the program spawns.
 */
bine_output_path_t bine_output_path(const char *name);

/* NOLINTEND(readability-redundant-declaration) */

#endif
