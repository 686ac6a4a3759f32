/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/process.h"

#include "common/discovery/hostname.h"
#include "common/messages.h"
#include "core/select/parse.h"
#include "engine/settings.h"
#include "mpich/messages.h"
#include "mpich/settings.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* MPIX_GPU_SUPPORT_CUDA, _ZE and _HIP are 0, 1 and 2. */
#define GPU_KINDS 3

#define MOST_DRAIN_MILLISECONDS 1000

static const bine_constraint_t host_buffers = {
    .reason = "the MPI library may be given buffers on a device; see BINE_HOST_BUFFERS"};
static const bine_constraint_t shared_threads = {.reason = BINE_THREAD_SPLIT " is set"};

bool bine_mpich_has_threads;
bool bine_host_expects_devices;

static int world_rank;
static int world_size;
static char node_name[BINE_MAX_HOST_NAME + 1];
static char (*node_names)[BINE_NAME_BYTES];

void bine_mpich_process_open(void)
{
    int level = MPI_THREAD_SINGLE;
    bine_pmpi.Query_thread(&level);
    bine_mpich_has_threads = MPI_THREAD_MULTIPLE == level;
    bine_pmpi.Comm_rank(MPI_COMM_WORLD, &world_rank);
    bine_pmpi.Comm_size(MPI_COMM_WORLD, &world_size);
    gethostname(node_name, sizeof(node_name) - 1);
}

bool bine_mpich_gather_node_names(void)
{
    char own[BINE_NAME_BYTES] = "";
    memcpy(own, node_name, sizeof(own) - 1);
    node_names = calloc((size_t) world_size, sizeof(own));
    return NULL != node_names
           && MPI_SUCCESS
                  == bine_pmpi.Allgather(own, sizeof(own), MPI_CHAR, node_names, sizeof(own),
                                         MPI_CHAR, bine_mpich_world);
}

void bine_mpich_process_close(void)
{
    free(node_names);
}

void bine_host_node_name(bine_host_comm_t *comm, int rank, char name[BINE_NAME_BYTES])
{
    memcpy(name, node_names[bine_world_rank_of(comm, rank)], BINE_NAME_BYTES);
}

/* The first of the variables that is set, as a number; or 0. */
static int first_number(const char *const *names)
{
    int number = 0;
    while (NULL != *names && (NULL == getenv(*names) || !bine_parse_int(getenv(*names), &number))) {
        ++names;
    }
    return number;
}

int bine_mpich_launched_rank(void)
{
    return first_number((const char *[]){"PMIX_RANK", "PMI_RANK", "SLURM_PROCID", NULL});
}

bool bine_host_is_first_in_node(void)
{
    return 0
           == first_number(
               (const char *[]){"MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID", NULL});
}

static bool may_have_devices(void)
{
    static const char *const switches[] = {"MPIR_CVAR_ENABLE_GPU", "MPICH_GPU_SUPPORT_ENABLED",
                                           "I_MPI_OFFLOAD",        "MV2_USE_CUDA",
                                           "MV2_USE_ROCM",         "MVP_ENABLE_GPU"};
    for (size_t i = 0; i < sizeof(switches) / sizeof(switches[0]); ++i) {
        if (bine_mpich_is_switched_on(switches[i])) {
            return true;
        }
    }
    /* An MPICH that was built for GPUs uses them unless it is told not to. */
    int is_supported = 0;
    for (int kind = 0; kind < GPU_KINDS && 0 == is_supported && NULL != bine_pmpi.GPU_query_support;
         ++kind) {
        bine_pmpi.GPU_query_support(kind, &is_supported);
    }
    return 0 != is_supported;
}

/* The library does not say what it uses. Without an RDMA or Slingshot adapter, that is TCP. */
static bool has_only_tcp(void)
{
    /* Faked nodes are one machine, whose ranks the library joins by shared memory. */
    if (NULL != bine_settings.fake_nodes && '\0' != bine_settings.fake_nodes[0]) {
        return false;
    }
    glob_t adapters;
    bool has_none = 0 != glob("/sys/class/{infiniband,cxi,gni}/*", GLOB_BRACE, NULL, &adapters);
    globfree(&adapters);
    return has_none;
}

bine_host_traits_t bine_host_traits(void)
{
    return (bine_host_traits_t){.has_only_tcp = has_only_tcp(),
                                .has_hidden_devices =
                                    !bine_settings.host_buffers && may_have_devices()};
}

const bine_constraint_t *bine_host_obstacle(bool has_hidden_devices)
{
    return has_hidden_devices                             ? &host_buffers
           : bine_mpich_is_switched_on(BINE_THREAD_SPLIT) ? &shared_threads
                                                          : NULL;
}

bool bine_host_owns_library(const char *file_name)
{
    return 0 == strncmp(file_name, "libmpi", strlen("libmpi"));
}

char *bine_host_format_help(const char *topic, va_list values)
{
    return bine_compiled_help(topic, values);
}

void bine_host_log(const char *line)
{
    fprintf(stderr, "[%s:%05d] coll:bine: %s\n", node_name, (int) getpid(), line);
}

/* Hydra drops what it has not yet read from the ranks' pipes when any of them aborts. */
void bine_host_print(const char *message)
{
    fputs(message, stderr);
    struct stat stream;
    bool is_pipe = 0 == fstat(STDERR_FILENO, &stream) && S_ISFIFO(stream.st_mode);
    int unread = 0;
    for (int i = 0; is_pipe && i < MOST_DRAIN_MILLISECONDS
                    && 0 == ioctl(STDERR_FILENO, FIONREAD, &unread) && 0 != unread;
         ++i) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

void bine_abort_job(void)
{
    bine_pmpi.Abort(MPI_COMM_WORLD, 1);
}

#define CONSTANT(result, name, value, ...)                                                         \
    result name(__VA_ARGS__)                                                                       \
    {                                                                                              \
        return value;                                                                              \
    }
#define UNUSED __attribute__((unused))

CONSTANT(int, bine_host_process_rank, world_rank, void)
CONSTANT(int, bine_host_process_count, world_size, void)
CONSTANT(const char *, bine_host_own_node_name, node_name, void)
CONSTANT(bool, bine_host_allows_single_copy, bine_settings.shm_single_copy, void)

/* What only Open MPI has, or what bine steps aside for. */
CONSTANT(uint32_t, bine_host_node_number, 0, void)
CONSTANT(char *, bine_host_locality, NULL, void)
CONSTANT(unsigned, bine_host_spawned_job, 0, void)
CONSTANT(bool, bine_host_survives_faults, false, void)
CONSTANT(uint32_t, bine_host_epoch, 0, UNUSED const bine_host_comm_t *comm)
CONSTANT(bool, bine_host_is_on_device, false, UNUSED const void *address)
CONSTANT(bool, bine_host_copy_on_device, false, UNUSED void *to, UNUSED const void *from,
         UNUSED size_t bytes)
