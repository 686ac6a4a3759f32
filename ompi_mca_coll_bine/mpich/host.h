/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A library of the MPICH family as the engine's host. Its handles are ints that tell bine nothing,
 * so bine keeps a structure of its own for each communicator, type and op.
 */

#ifndef BINE_MPICH_HOST_H
#define BINE_MPICH_HOST_H

#include "diagnosis/check/signature.h"
#include "engine/kernels.h"
#include "mpich/library.h"

#include <string.h>

/* The ranks of a communicator, as ranks of MPI_COMM_WORLD. */
typedef struct bine_host_group_t {
    atomic_int references;
    int world_ranks[];
} bine_host_group_t;

typedef struct bine_host_comm_t {
    MPI_Comm handle; /* MPI_COMM_NULL once the program has freed it */
    int rank;
    int size;
    int topology;   /* as MPI_Topo_test() gives it */
    int degrees[2]; /* sources and targets */
    bine_host_group_t *group;
    int context_id;
    int next_tag;
    bool was_made_fatal; /* see mpich/errors.h */
} bine_host_comm_t;

typedef struct bine_host_item_t {
    enum {
        BINE_RUNS,
        BINE_LOOP,
        BINE_END
    } kind;
    size_t span;
    size_t repeats;
    size_t repeat_bytes;
    ptrdiff_t stride;
    ptrdiff_t displacement;
} bine_host_item_t;

/* The groups of predefined types that the standard's table of ops has. */
typedef enum bine_type_kind_t {
    BINE_OTHER_KIND = 0,
    BINE_SIGNED = 1 << 0,
    BINE_UNSIGNED = 1 << 1,
    BINE_REAL = 1 << 2,
    BINE_COMPLEX = 1 << 3,
    BINE_LOGICAL = 1 << 4,
    BINE_BYTE = 1 << 5,
    BINE_PAIR = 1 << 6
} bine_type_kind_t;

typedef struct bine_host_type_t {
    _Atomic MPI_Datatype handle;
    size_t size;
    ptrdiff_t extent;
    ptrdiff_t true_lb;
    ptrdiff_t true_ub;
    size_t alignment;
    bool is_contiguous;
    bool is_predefined;
    bool is_packed;
    bine_type_kind_t kind;
    bine_number_t number;
    bine_signature_t signature;
    bine_host_item_t *items;
    size_t item_count; /* without the last end */
    size_t item_room;
    MPI_Datatype as_bytes; /* see mpich/datatype.h; 0 until it is needed */
} bine_host_type_t;

typedef struct bine_host_op_t {
    MPI_Op handle;
    bool is_commutative;
    const char *name; /* NULL for an op of the program's */
    bine_op_t kernel;
    unsigned kinds; /* of the types that it takes */
} bine_host_op_t;

/* A pointer to it holds an MPI_Request, and is never followed. */
typedef struct bine_host_request_t bine_host_request_t;

/* Marks a persistent request that has not been started since a test or a wait completed it. */
#define BINE_INACTIVE_BIT ((bine_word_t) 1 << 32)

static inline bine_host_request_t *bine_mpich_wrap(MPI_Request handle, bool is_inactive)
{
    return bine_pointer((bine_word_t) (unsigned) handle | (is_inactive ? BINE_INACTIVE_BIT : 0));
}

static inline MPI_Request bine_mpich_unwrap(const bine_host_request_t *request)
{
    return (MPI_Request) (bine_word_t) request;
}

/* Predefined types and ops have a slot each. That of a type is filled when it is first used. */
#define BINE_TYPE_SLOTS 256
#define BINE_TYPE_SLOT(handle) (((unsigned) (handle) ^ (unsigned) (handle) >> 24) % BINE_TYPE_SLOTS)
#define BINE_OP_SLOTS 16
#define BINE_OP_SLOT(handle) ((unsigned) (handle) % BINE_OP_SLOTS)

extern BINE_HIDDEN bine_host_type_t bine_mpich_types[BINE_TYPE_SLOTS];
extern BINE_HIDDEN bine_host_op_t bine_mpich_ops[BINE_OP_SLOTS];

#define BINE_HOST_UINT64 (&bine_mpich_types[BINE_TYPE_SLOT(MPI_UINT64_T)])
#define BINE_HOST_BYTE (&bine_mpich_types[BINE_TYPE_SLOT(MPI_BYTE)])
#define BINE_HOST_MAX (&bine_mpich_ops[BINE_OP_SLOT(MPI_MAX)])
#define BINE_HOST_SUM (&bine_mpich_ops[BINE_OP_SLOT(MPI_SUM)])
#define BINE_HOST_ANY_SOURCE MPI_ANY_SOURCE
#define BINE_HOST_IN_PLACE bine_pointer(-1)
#define BINE_HOST_SPARE_TAG (-1)
#define BINE_HOST_SYNTAX BINE_SHELL_EXPORT
#define BINE_HOST_OWN_SETTINGS 2
#define BINE_HOST_WANTS_TYPES false

#define BINE_SUCCESS MPI_SUCCESS
#define BINE_NO_MEMORY MPI_ERR_NO_MEM
#define BINE_TRUNCATED MPI_ERR_TRUNCATE
#define BINE_OTHER_ERROR MPI_ERR_OTHER

/* An array is its address, plus BINE_LARGE if it holds the 64-bit numbers of the _c functions. */
typedef MPI_Count bine_count_t;
typedef bine_word_t bine_counts_t;
typedef bine_word_t bine_displacements_t;
typedef bine_word_t bine_wide_displacements_t;

#define BINE_NO_ARRAY 0
#define BINE_LARGE 1

_Static_assert(sizeof(MPI_Count) == sizeof(MPI_Aint), "one function reads both");

static inline ptrdiff_t bine_displacement_at(bine_word_t array, int block)
{
    return 0 == (array & BINE_LARGE) ? ((const int *) bine_pointer(array))[block]
                                     : ((const MPI_Aint *) bine_pointer(array - BINE_LARGE))[block];
}

static inline size_t bine_count_at(bine_word_t array, int block)
{
    return (size_t) bine_displacement_at(array, block);
}

static inline bine_word_t bine_counts_copy(bine_word_t array, size_t blocks, void *room)
{
    bine_word_t large = array & BINE_LARGE;
    memcpy(room, bine_pointer(array - large), blocks * (large ? sizeof(MPI_Aint) : sizeof(int)));
    return (bine_word_t) room + large;
}

#define bine_displacements_copy bine_counts_copy
#define bine_wide_displacements_copy bine_counts_copy

extern BINE_HIDDEN bool bine_mpich_has_threads;
extern BINE_HIDDEN bool bine_mpich_yields;

#define BINE_GETTER(result, name, parameter, value)                                                \
    static inline result name(parameter)                                                           \
    {                                                                                              \
        return value;                                                                              \
    }

BINE_GETTER(bool, bine_host_has_threads, void, bine_mpich_has_threads)
BINE_GETTER(bool, bine_host_yields, void, bine_mpich_yields)
BINE_GETTER(int, bine_host_rank, const bine_host_comm_t *comm, comm->rank)
BINE_GETTER(int, bine_host_size, const bine_host_comm_t *comm, comm->size)
BINE_GETTER(uint32_t, bine_host_context_id, const bine_host_comm_t *comm,
            (uint32_t) comm->context_id)
BINE_GETTER(bine_host_group_t *, bine_host_group, const bine_host_comm_t *comm, comm->group)
BINE_GETTER(int, bine_host_fault, bine_host_comm_t *comm, ((void) comm, BINE_SUCCESS))
BINE_GETTER(bool, bine_host_may_reorder, const bine_host_comm_t *comm, ((void) comm, false))
BINE_GETTER(size_t, bine_type_size, const bine_host_type_t *type, type->size)
BINE_GETTER(ptrdiff_t, bine_type_extent, const bine_host_type_t *type, type->extent)
BINE_GETTER(ptrdiff_t, bine_type_true_lb, const bine_host_type_t *type, type->true_lb)
BINE_GETTER(ptrdiff_t, bine_type_true_ub, const bine_host_type_t *type, type->true_ub)
BINE_GETTER(size_t, bine_type_alignment, const bine_host_type_t *type, type->alignment)
BINE_GETTER(bool, bine_type_is_contiguous, const bine_host_type_t *type, type->is_contiguous)
BINE_GETTER(bool, bine_type_is_predefined, const bine_host_type_t *type, type->is_predefined)
BINE_GETTER(bool, bine_type_is_packed, const bine_host_type_t *type, type->is_packed)
BINE_GETTER(bool, bine_type_is_integer, const bine_host_type_t *type,
            0 != (type->kind & (BINE_SIGNED | BINE_UNSIGNED)))
BINE_GETTER(bine_signature_t, bine_type_signature, const bine_host_type_t *type, type->signature)
BINE_GETTER(const bine_host_item_t *, bine_type_items, const bine_host_type_t *type, type->items)
BINE_GETTER(bool, bine_item_is_loop, const bine_host_item_t *item, BINE_LOOP == item->kind)
BINE_GETTER(bool, bine_item_is_end, const bine_host_item_t *item, BINE_END == item->kind)
BINE_GETTER(size_t, bine_item_span, const bine_host_item_t *item, item->span)
BINE_GETTER(size_t, bine_item_repeats, const bine_host_item_t *item, item->repeats)
BINE_GETTER(size_t, bine_item_repeat_bytes, const bine_host_item_t *item, item->repeat_bytes)
BINE_GETTER(ptrdiff_t, bine_item_stride, const bine_host_item_t *item, item->stride)
BINE_GETTER(ptrdiff_t, bine_item_displacement, const bine_host_item_t *item, item->displacement)
BINE_GETTER(bool, bine_op_is_predefined, bine_host_op_t *op, NULL != op->name)
BINE_GETTER(bool, bine_op_is_commutative, bine_host_op_t *op, op->is_commutative)
BINE_GETTER(const char *, bine_op_name, const bine_host_op_t *op, op->name)

static inline int bine_host_degree(const bine_host_comm_t *comm, bool is_sent)
{
    return comm->degrees[is_sent];
}

static inline int bine_world_rank_of(bine_host_comm_t *comm, int rank)
{
    return NULL == comm->group ? rank : comm->group->world_ranks[rank];
}

static inline int bine_host_reserve_tags(bine_host_comm_t *comm, int count)
{
    comm->next_tag -= count;
    return comm->next_tag + count;
}

static inline bine_kernel_t *bine_host_kernel(const bine_host_op_t *op,
                                              const bine_host_type_t *type)
{
    return 0 == (op->kinds & type->kind) ? NULL : bine_kernel_for(op->kernel, type->number);
}

#endif
