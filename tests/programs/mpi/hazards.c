/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Makes Open MPI say, on the last of 4 ranks, that it has another architecture. It does so from
 * when MPI_Init gives the world its collectives.
 *
 * usage: hazards [unreadable]
 *
 * Calls allreduce and bcast once in the world, once in each half of it, and once in halves that
 * pass for communicators of several jobs. With `unreadable`, the world's first call is on memory
 * that the processor cannot touch.
 */

#include "coll_bine_module.h"

#include "mpi/expect.h"
#include "mpi/foreign.h"
#include "ompi/mca/coll/base/base.h"

#include <dlfcn.h>
#include <sys/mman.h>

static void *handed_over;

/* Stands in for Open MPI's function. */
__attribute__((visibility("default"))) int mca_coll_base_comm_select(ompi_communicator_t *comm)
{
    if (MPI_COMM_WORLD == comm && 3 == ompi_comm_rank(comm)) {
        /* MPI programs are not linked with the library that has it. This changes no C type. */
        *(uint32_t *) dlsym(RTLD_DEFAULT, "opal_local_arch") ^= OPAL_ARCH_LOGICALIS16;
    }
    int (*next)(ompi_communicator_t *);
    *(void **) &next = dlsym(RTLD_NEXT, __func__);
    return next(comm);
}

static int note_buffer(const void *from, void *to, bine_count_t count, ompi_datatype_t *type,
                       ompi_op_t *op, ompi_communicator_t *comm, mca_coll_base_module_t *module)
{
    (void) from, (void) count, (void) type, (void) op, (void) comm, (void) module;
    handed_over = to;
    return OMPI_SUCCESS;
}

/* The type has gaps, so bine would pack it before it sent anything. */
static void reduce_unreadable_memory(void)
{
    void *device = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(MAP_FAILED != device);
    mca_coll_bine_module_t *module =
        (mca_coll_bine_module_t *) MPI_COMM_WORLD->c_coll->coll_allreduce_module;
    mca_coll_base_module_allreduce_fn_t underneath = module->fallback.allreduce.function;
    module->fallback.allreduce.function = note_buffer;
    MPI_Allreduce(MPI_IN_PLACE, device, 100, MPI_SHORT_INT, MPI_MAXLOC, MPI_COMM_WORLD);
    module->fallback.allreduce.function = underneath;
    EXPECT(handed_over == device);
}

static void reduce_and_spread(MPI_Comm comm)
{
    int value = rank_in(comm) + 1;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comm);
    EXPECT(triangle(size_of(comm)) == value);
    value = rank_in(comm);
    MPI_Bcast(&value, 1, MPI_INT, 1, comm);
    EXPECT(1 == value);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    EXPECT(4 == size_of(MPI_COMM_WORLD));
    int rank = rank_in(MPI_COMM_WORLD);
    if (argc > 1) {
        reduce_unreadable_memory();
    }
    reduce_and_spread(MPI_COMM_WORLD);

    /* Unlike a split, this calls no collective of the world. */
    MPI_Group world = MPI_GROUP_NULL;
    MPI_Group pair = MPI_GROUP_NULL;
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 2, (int[]){rank & 2, (rank & 2) + 1}, &pair);
    MPI_Comm_create_group(MPI_COMM_WORLD, pair, 0, &half);
    reduce_and_spread(half);
    MPI_Comm_free(&half);
    MPI_Comm_create_group(MPI_COMM_WORLD, pair, 0, &half);
    reduce_and_spread(as_foreign(half));

    MPI_Comm_free(&half);
    MPI_Group_free(&pair);
    MPI_Group_free(&world);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
