/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds the MPI library that the process has loaded, and its functions. bine is not linked with
 * one: it must fit every library of MPICH's ABI, and must bring none into a process that has
 * another, or no MPI at all.
 */

#ifndef BINE_MPICH_LIBRARY_H
#define BINE_MPICH_LIBRARY_H

#include "engine/attributes.h"

#include <mpi.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#define BINE_PMPI_FUNCTIONS(row)                                                                   \
    row(Abort) row(Allgather) row(Allreduce) row(Barrier) row(Cancel) row(Cart_get)                \
    row(Cart_shift) row(Cartdim_get) row(Comm_call_errhandler) row(Comm_create_group)              \
    row(Comm_create_keyval) row(Comm_dup) row(Comm_free) row(Comm_free_keyval) row(Comm_get_attr)  \
    row(Comm_get_name) row(Comm_get_parent) row(Comm_group) row(Comm_rank) row(Comm_set_attr)      \
    row(Comm_get_errhandler) row(Errhandler_free) row(Type_commit) row(Type_create_hvector)        \
    row(Type_create_resized) row(Type_create_struct)                                               \
    row(Comm_set_errhandler) row(Comm_size) row(Dist_graph_neighbors)                              \
    row(Dist_graph_neighbors_count) row(Error_class) row(Error_string) row(Get_count)              \
    row(Get_elements_x) row(Get_library_version) row(Graph_neighbors) row(Graph_neighbors_count)   \
    row(Group_free) row(Group_translate_ranks) row(Iallreduce) row(Info_get) row(Iprobe)           \
    row(Irecv) row(Isend) row(Issend) row(Op_commutative) row(Op_free) row(Query_thread)           \
    row(Recv_init) row(Reduce_local) row(Request_free) row(Request_get_status) row(Send)           \
    row(Sendrecv) row(Start) row(Test) row(Testall) row(Testany) row(Testsome) row(Topo_test)      \
    row(Type_contiguous) row(Type_create_keyval) row(Type_free) row(Type_free_keyval)              \
    row(Type_get_attr) row(Type_get_contents) row(Type_get_envelope) row(Type_get_extent_x)        \
    row(Type_get_name) row(Type_get_true_extent_x) row(Type_set_attr) row(Type_size_x) row(Wait)

/* A library of MPI 3 lacks these. */
#define BINE_PMPI_LARGE_FUNCTIONS(row)                                                             \
    row(Irecv_c) row(Isend_c) row(Issend_c) row(Type_create_hvector_c)                            \
    row(Type_get_contents_c) row(Type_get_envelope_c)
/* clang-format on */

#define BINE_PMPI_FIELD(name)                                                                      \
    __typeof__(PMPI_##name) *name; /* NOLINT(bugprone-macro-parentheses) */

/* The library's own functions, by their names after PMPI_. */
typedef struct bine_pmpi_t {
    BINE_PMPI_FUNCTIONS(BINE_PMPI_FIELD)
    BINE_PMPI_LARGE_FUNCTIONS(BINE_PMPI_FIELD)
    /* MPICH's extensions, or NULL. The header at hand may be too old to declare them. */
    int (*Async_start)(int (*poll)(void *thing), void *state, int stream);
    int (*Request_is_complete)(MPI_Request request);
    int (*Stream_progress)(int stream);
    int (*GPU_query_support)(int kind, int *is_supported);
} bine_pmpi_t;

extern BINE_HIDDEN bine_pmpi_t bine_pmpi;

/* Whether the library has MPICH's ABI. If so, this has filled in bine_pmpi. */
bool bine_mpich_fits(void);

/* The library's file, for messages. */
const char *bine_mpich_library_path(void);

/* What MPI_Get_library_version gives, which may have several lines. The library must fit. */
const char *bine_mpich_library_version(void);

/*
 * An int, a handle or a pointer, as the entry points take it. Under another MPI's ABI a handle is a
 * pointer, and has to reach that library whole. On Linux's 64-bit ABIs, all three are passed alike.
 */
typedef intptr_t bine_word_t;

static inline void *bine_pointer(bine_word_t word)
{
    return (void *) word; /* NOLINT(performance-no-int-to-ptr) */
}

/* A function that bine stands in for. It gets the calls that bine does not serve. */
typedef struct bine_original_t {
    const char *name;
    void *_Atomic address;
} bine_original_t;

void *bine_original_find(bine_original_t *original);

static inline void *bine_original(bine_original_t *original)
{
    void *address = atomic_load_explicit(&original->address, memory_order_relaxed);
    return BINE_LIKELY(NULL != address) ? address : bine_original_find(original);
}

/* The function of a profiler that is loaded after bine and has this name, or else `own`. */
void *bine_profiler_or(const char *name, void *own);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses */

#define BINE_EXPORTED(function, parameters, symbol)                                                \
    __attribute__((visibility("default"))) int function parameters __asm__(symbol)

/* Begins the definition of MPI_name, in which BINE_ORIGINAL(name) is the hidden function. */
#define BINE_STAND_IN(name, parameters, ...)                                                       \
    static bine_original_t original_##name = {"MPI_" #name, NULL};                                 \
    BINE_EXPORTED(bine_mpich_##name, parameters, "MPI_" #name);                                    \
    int bine_mpich_##name parameters

/*
 * The same for a function that has no buffer. Fortran's mpi_f08 calls those by their PMPI names, so
 * bine stands in for both names. A profiler that wraps the one still sees its calls.
 */
#define BINE_STAND_IN_TWICE(name, parameters, values)                                              \
    static bine_original_t original_##name = {"PMPI_" #name, NULL};                                \
    BINE_EXPORTED(bine_mpich_##name, parameters, "PMPI_" #name);                                   \
    BINE_EXPORTED(bine_mpich_outer_##name, parameters, "MPI_" #name);                              \
    int bine_mpich_outer_##name parameters                                                         \
    {                                                                                              \
        static void *_Atomic inner;                                                                \
        if (BINE_UNLIKELY(NULL == inner)) {                                                        \
            inner = bine_profiler_or("MPI_" #name, (void *) bine_mpich_##name);                    \
        }                                                                                          \
        return ((__typeof__(&bine_mpich_##name)) inner) values;                                    \
    }                                                                                              \
    int bine_mpich_##name parameters

#define BINE_ORIGINAL(name) ((__typeof__(&bine_mpich_##name)) bine_original(&original_##name))

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
