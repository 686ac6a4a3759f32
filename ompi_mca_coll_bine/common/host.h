/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * What the code in common/ needs of an MPI library, beyond engine/host.h and diagnosis/host.h. The
 * host's header also defines:
 *
 *   bine_count_t            a count, as the entry points pass it to common/arguments.h
 *   BINE_HOST_IN_PLACE      MPI_IN_PLACE
 *   bine_host_group_t       the ranks of a communicator, which its duplicates may share
 *   bine_host_item_t        an item of a datatype; see common/datatype.c
 *   BINE_HOST_OWN_SETTINGS  how many settings bine_host_own_setting() describes
 */

#ifndef BINE_COMMON_HOST_H
#define BINE_COMMON_HOST_H

#include "common/settings/parameter.h"
#include "diagnosis/host.h"

#include <stdarg.h>

struct bine_setting_t;

/* NOLINTBEGIN(readability-redundant-declaration): the host may have defined these inline */

/* Settings. */

/* Makes a parameter known, and returns the text that the user gave it, or NULL. */
const char *bine_host_register(const bine_parameter_t *parameter);

/* Describes one of the host's own settings that decide whether bine serves a call. */
void bine_host_own_setting(int index, struct bine_setting_t *setting);

/* Messages. */

/* A topic of help-mpi-coll-bine.txt with its values, or NULL. The caller frees it. */
char *bine_host_format_help(const char *topic, va_list values);

/* Once this has returned, an abort of any rank does not lose the message. */
void bine_host_print(const char *message);
void bine_host_log(const char *line);

/* A number for this job if another has spawned it, and otherwise 0. */
unsigned bine_host_spawned_job(void);

/* The process. */

/* The launcher's name and number for the node. The number is 0 if it gives none. */
const char *bine_host_own_node_name(void);
uint32_t bine_host_node_number(void);
bool bine_host_is_first_in_node(void);

/* The launcher's hwloc locality string, or NULL. The caller frees it. */
char *bine_host_locality(void);

bool bine_host_allows_single_copy(void);

typedef struct bine_host_traits_t {
    uint64_t architecture;
    bool has_only_tcp;       /* between nodes */
    size_t eager_bytes;      /* between nodes, or 0 if it is unknown */
    bool has_hidden_devices; /* a buffer may be on a device, and bine could not tell */
} bine_host_traits_t;

bine_host_traits_t bine_host_traits(void);

/* Why bine must serve no call, or NULL. `has_hidden_devices` is true if it is on any rank. */
const bine_constraint_t *bine_host_obstacle(bool has_hidden_devices);

/* Communicators. */

/* Sends to one rank and receives from another, with BINE_HOST_SPARE_TAG. */
int bine_host_shift(const void *from, void *to, size_t count, bine_host_type_t *type, int target,
                    int source, bine_host_comm_t *comm);

/* NULL if the communicator has the ranks of MPI_COMM_WORLD, in their order. */
bine_host_group_t *bine_host_group(const bine_host_comm_t *comm);
void bine_host_retain_group(bine_host_group_t *group);
void bine_host_release_group(bine_host_group_t *group);

/* Whether the job goes on after a process has died. Communicators then have an epoch. */
bool bine_host_survives_faults(void);
uint32_t bine_host_epoch(const bine_host_comm_t *comm);

/* Adds the dimensions of a Cartesian communicator to `grid`. False for any other. */
bool bine_host_read_grid(const bine_host_comm_t *comm, bine_grid_t *grid);

/* Datatypes. */

const bine_host_item_t *bine_type_items(const bine_host_type_t *type);
bool bine_item_is_loop(const bine_host_item_t *item);
bool bine_item_is_end(const bine_host_item_t *item);
/* For a loop or its end: how many items lie from the one to the other. */
size_t bine_item_span(const bine_host_item_t *item);
/* For runs or a loop: the repeats, their distance, and the packed bytes of one. */
size_t bine_item_repeats(const bine_host_item_t *item);
ptrdiff_t bine_item_stride(const bine_host_item_t *item);
size_t bine_item_repeat_bytes(const bine_host_item_t *item);
/* For runs: where the first begins. */
ptrdiff_t bine_item_displacement(const bine_host_item_t *item);

/* Copies between buffers in host or device memory. False on a failure. */
bool bine_host_copy_on_device(void *to, const void *from, size_t bytes);

/* NOLINTEND(readability-redundant-declaration) */

#endif
