/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Preloaded into bine-bench, to watch or spoil its calls through MPI's profiling interface.
 *
 *   SPY_SPOIL=bine or stock   on that side, the last rank's results lose a bit
 *   SPY_HANG=1                rank 0 never leaves a reduce with MPI_MAXLOC
 *   SPY_CRASH=1               the root is killed in a reduce in place with MPI_MAX
 *   SPY_ROOTS=1               rank 0 prints the side and the root of every bcast
 *   SPY_ONLY_CALL=N           only the Nth of those results does
 *   SPY_ARGUMENTS=1           rank 0 prints the side, communicator and arguments of every allreduce
 *   SPY_INPUTS=1              rank 0 prints the side and the first element of every allreduce
 */

#include <mpi.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Communicators are named by their side and their number on it. */
int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *duplicate)
{
    static int counts[2];
    char text[32] = "";
    int found = 0;
    int status = PMPI_Comm_dup_with_info(comm, info, duplicate);
    MPI_Info_get(info, "ompi_comm_coll_preference", sizeof(text) - 1, text, &found);
    int is_stock = 0 == strcmp(text, "^bine");
    snprintf(text, sizeof(text), "%s %d", is_stock ? "stock" : "bine", counts[is_stock]++);
    MPI_Comm_set_name(*duplicate, text);
    return status;
}

static const char *name_of(MPI_Comm comm)
{
    static char name[MPI_MAX_OBJECT_NAME];
    int length = 0;
    MPI_Comm_get_name(comm, name, &length);
    return name;
}

static const char *side_of(MPI_Comm comm)
{
    return 's' == *name_of(comm) ? "stock" : "bine";
}

static int rank_in(MPI_Comm comm)
{
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static int size_of(MPI_Comm comm)
{
    int size = 0;
    MPI_Comm_size(comm, &size);
    return size;
}

/* The last element of the last rank is what a lazy check would miss. */
static int spoil(int status, MPI_Comm comm, void *result, int length)
{
    const char *side = getenv("SPY_SPOIL");
    const char *only_call = getenv("SPY_ONLY_CALL");
    static long calls;
    if (NULL != side && 0 == strcmp(side, side_of(comm)) && rank_in(comm) == size_of(comm) - 1
        && (NULL == only_call || ++calls == strtol(only_call, NULL, 10))) {
        ((uint32_t *) result)[length - 1] ^= 1;
    }
    return status;
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    if (NULL != getenv("SPY_ROOTS") && 0 == rank_in(comm)) {
        fprintf(stderr, "root %s %d\n", side_of(comm), root);
    }
    return spoil(PMPI_Bcast(buffer, count, type, root, comm), comm, buffer, count);
}

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    if (NULL != getenv("SPY_INPUTS") && 0 == rank_in(comm)) {
        fprintf(stderr, "input %s %u\n", side_of(comm), *(const uint32_t *) in);
    }
    if (NULL != getenv("SPY_ARGUMENTS") && 0 == rank_in(comm)) {
        int size = 0;
        int commutes = 0;
        MPI_Aint lower = 0;
        MPI_Aint extent = 0;
        MPI_Type_size(type, &size);
        MPI_Type_get_extent(type, &lower, &extent);
        MPI_Op_commutative(op, &commutes);
        fprintf(stderr, "allreduce %s %d %d %ld %d %d\n", name_of(comm), count, size, (long) extent,
                commutes, MPI_IN_PLACE == in);
    }
    return spoil(PMPI_Allreduce(in, out, count, type, op, comm), comm, out, count);
}

int MPI_Reduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm)
{
    while (NULL != getenv("SPY_HANG") && MPI_MAXLOC == op && 0 == rank_in(comm)) {
        pause();
    }
    if (NULL != getenv("SPY_CRASH") && MPI_MAX == op && MPI_IN_PLACE == in) {
        raise(SIGKILL);
    }
    return spoil(PMPI_Reduce(in, out, count, type, op, root, comm), comm, out, count);
}

int MPI_Reduce_scatter(const void *in, void *out, const int counts[], MPI_Datatype type, MPI_Op op,
                       MPI_Comm comm)
{
    return spoil(PMPI_Reduce_scatter(in, out, counts, type, op, comm), comm, out, counts[0]);
}

/* The collectives that move blocks of one length differ in little but their names. */
#define SPOIL_BLOCKS(name, blocks)                                                                 \
    int MPI_##name(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,       \
                   MPI_Datatype type, MPI_Comm comm)                                               \
    {                                                                                              \
        int status = PMPI_##name(in, in_count, in_type, out, count, type, comm);                   \
        return spoil(status, comm, out, (blocks) *count);                                          \
    }
#define SPOIL_ROOTED_BLOCKS(name, blocks)                                                          \
    int MPI_##name(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,       \
                   MPI_Datatype type, int root, MPI_Comm comm)                                     \
    {                                                                                              \
        int status = PMPI_##name(in, in_count, in_type, out, count, type, root, comm);             \
        return spoil(status, comm, out, (blocks) *count);                                          \
    }

SPOIL_BLOCKS(Allgather, size_of(comm))
SPOIL_BLOCKS(Alltoall, size_of(comm))
SPOIL_ROOTED_BLOCKS(Gather, size_of(comm))
SPOIL_ROOTED_BLOCKS(Scatter, 1)
