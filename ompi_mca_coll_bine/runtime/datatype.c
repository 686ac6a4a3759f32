/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/datatype.h"

#include "opal/datatype/opal_convertor.h"
#include "plan/arithmetic.h"

#include <limits.h>
#include <string.h>

/* Sparse elements are reduced in batches that span about this much. */
#define BATCH_BYTES (32 * BINE_KIB)

static int convert(bool packing, void *elements, size_t count, ompi_datatype_t *type, void *packed)
{
    struct iovec vector = {packed, count * type->super.size};
    uint32_t vector_count = 1;
    size_t bytes = vector.iov_len;
    if (0 == bytes) {
        return OMPI_SUCCESS;
    }

    opal_convertor_t convertor;
    OBJ_CONSTRUCT(&convertor, opal_convertor_t);
    int finished;
    if (packing) {
        opal_convertor_copy_and_prepare_for_send(ompi_mpi_local_convertor, &type->super, count,
                                                 elements, 0, &convertor);
        finished = opal_convertor_pack(&convertor, &vector, &vector_count, &bytes);
    } else {
        opal_convertor_copy_and_prepare_for_recv(ompi_mpi_local_convertor, &type->super, count,
                                                 elements, 0, &convertor);
        finished = opal_convertor_unpack(&convertor, &vector, &vector_count, &bytes);
    }
    OBJ_DESTRUCT(&convertor);
    return 1 == finished ? OMPI_SUCCESS : MPI_ERR_TYPE;
}

int bine_datatype_pack(const void *elements, size_t count, ompi_datatype_t *type, void *packed)
{
    return convert(true, (void *) elements, count, type, packed);
}

int bine_datatype_unpack(const void *packed, void *elements, size_t count, ompi_datatype_t *type)
{
    return convert(false, elements, count, type, (void *) packed);
}

static int reduce_sparse(ompi_op_t *op, char *source, char *target, size_t count,
                         ompi_datatype_t *type, bine_memory_t *room)
{
    const opal_datatype_t *base = &type->super;
    ptrdiff_t extent = base->ub - base->lb;
    /* Elements that interleave, like the columns of a matrix, are only safe one at a time. */
    size_t batch = 1;
    if (extent >= base->true_ub - base->true_lb) {
        batch = bine_min_size(count, bine_max_size(BATCH_BYTES / (size_t) extent, 1));
    }

    /* The type's origin may be far outside the room, and must be aligned all the same. */
    ptrdiff_t low = base->true_lb & -(ptrdiff_t) BINE_CACHE_LINE;
    ptrdiff_t high = base->true_ub + (ptrdiff_t) (batch - 1) * extent;
    size_t span = (size_t) (high - low + BINE_CACHE_LINE - 1) / BINE_CACHE_LINE * BINE_CACHE_LINE;
    if (!bine_memory_reserve(room, 2 * span)) {
        return OMPI_ERR_OUT_OF_RESOURCE;
    }
    char *left = (char *) room->start - low;
    char *right = left + span;

    int error = OMPI_SUCCESS;
    for (size_t done = 0; done < count && OMPI_SUCCESS == error; done += batch) {
        batch = bine_min_size(batch, count - done);
        error = bine_datatype_unpack(source + done * base->size, left, batch, type);
        if (OMPI_SUCCESS == error) {
            error = bine_datatype_unpack(target + done * base->size, right, batch, type);
        }
        if (OMPI_SUCCESS == error) {
            ompi_op_reduce(op, left, right, batch, type);
            error = bine_datatype_pack(right, batch, type, target + done * base->size);
        }
    }
    return error;
}

int bine_datatype_reduce(ompi_op_t *op, void *source, void *target, size_t count,
                         ompi_datatype_t *type, bine_memory_t *room)
{
    ptrdiff_t origin = -type->super.true_lb;
    /* A lone padded pair, such as MPI_DOUBLE_INT, can be reduced where it is if that is aligned. */
    bool aligned = 0 == (((uintptr_t) source | (uintptr_t) target) & (type->super.align - 1));
    if (!bine_datatype_is_dense(type, aligned ? count : 2)) {
        return reduce_sparse(op, source, target, count, type, room);
    }
    ompi_op_reduce(op, (char *) source + origin, (char *) target + origin, count, type);
    return OMPI_SUCCESS;
}

int bine_datatype_combine(ompi_op_t *op, void *left, void *right, void *result, size_t count,
                          ompi_datatype_t *type, bine_memory_t *room)
{
    if (result == left || result == right) {
        return bine_datatype_reduce(op, result == left ? right : left, result, count, type, room);
    }
    if (ompi_op_is_intrinsic(op) && ompi_datatype_is_predefined(type)
        && bine_datatype_is_dense(type, 2) && count <= INT_MAX) {
        ompi_3buff_op_reduce(op, left, right, result, (int) count, type);
        return OMPI_SUCCESS;
    }
    memcpy(result, right, count * type->super.size);
    return bine_datatype_reduce(op, left, result, count, type, room);
}
