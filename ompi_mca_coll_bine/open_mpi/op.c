/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Maps Open MPI's predefined ops and types to the engine's reduction kernels. */

#include "engine/host.h"

#include "ompi/datatype/ompi_datatype_internal.h"

typedef enum kind_t {
    NO_KIND,
    SIGNED,
    UNSIGNED,
    REAL,
    COMPLEX,
    KIND_COUNT
} kind_t;

/* By a type's id. MPI_INT, MPI_BYTE, MPI_INTEGER2, MPI_REAL8 and the like share one of these. */
static const uint8_t kinds[OMPI_DATATYPE_MPI_MAX_PREDEFINED] = {
    [OMPI_DATATYPE_MPI_INT8_T] = SIGNED,         [OMPI_DATATYPE_MPI_INT16_T] = SIGNED,
    [OMPI_DATATYPE_MPI_INT32_T] = SIGNED,        [OMPI_DATATYPE_MPI_INT64_T] = SIGNED,
    [OMPI_DATATYPE_MPI_UINT8_T] = UNSIGNED,      [OMPI_DATATYPE_MPI_UINT16_T] = UNSIGNED,
    [OMPI_DATATYPE_MPI_UINT32_T] = UNSIGNED,     [OMPI_DATATYPE_MPI_UINT64_T] = UNSIGNED,
/* In early 4.1 releases, the long types share the ids above too. */
#if OMPI_DATATYPE_MPI_LONG > OMPI_DATATYPE_MPI_UINT64_T
    [OMPI_DATATYPE_MPI_LONG] = SIGNED,           [OMPI_DATATYPE_MPI_UNSIGNED_LONG] = UNSIGNED,
#endif
    [OMPI_DATATYPE_MPI_AINT] = SIGNED,           [OMPI_DATATYPE_MPI_OFFSET] = SIGNED,
    [OMPI_DATATYPE_MPI_COUNT] = SIGNED,          [OMPI_DATATYPE_MPI_CHARACTER] = UNSIGNED,
    [OMPI_DATATYPE_MPI_INTEGER] = SIGNED,        [OMPI_DATATYPE_MPI_FLOAT] = REAL,
    [OMPI_DATATYPE_MPI_DOUBLE] = REAL,           [OMPI_DATATYPE_MPI_REAL] = REAL,
    [OMPI_DATATYPE_MPI_DOUBLE_PRECISION] = REAL,
};

#define LONGEST_NUMBER_BYTES 16

/* By kind and run-time size, as the headers may be configured without the library's Fortran. */
static const uint8_t numbers[KIND_COUNT][LONGEST_NUMBER_BYTES + 1] = {
    [SIGNED] = {[1] = BINE_INT8, [2] = BINE_INT16, [4] = BINE_INT32, [8] = BINE_INT64},
    [UNSIGNED] = {[1] = BINE_UINT8, [2] = BINE_UINT16, [4] = BINE_UINT32, [8] = BINE_UINT64},
    [REAL] = {[sizeof(float)] = BINE_FLOAT, [sizeof(double)] = BINE_DOUBLE},
    [COMPLEX] = {[2 * sizeof(float)] = BINE_FLOAT_COMPLEX,
                 [2 * sizeof(double)] = BINE_DOUBLE_COMPLEX},
};

static bine_number_t number_of(const ompi_datatype_t *type)
{
    if (OPAL_UNLIKELY(&ompi_mpi_real16.dt == type || &ompi_mpi_complex32.dt == type)) {
        return &ompi_mpi_real16.dt == type ? BINE_QUAD : BINE_QUAD_COMPLEX;
    }
    if (type->super.size > LONGEST_NUMBER_BYTES) {
        return BINE_OTHER_NUMBER;
    }
    bool is_complex =
        OMPI_DATATYPE_FLAG_DATA_COMPLEX == (type->super.flags & OMPI_DATATYPE_FLAG_DATA_TYPE);
    bine_number_t number = numbers[is_complex ? COMPLEX : kinds[type->id]][type->super.size];
    /* MPI_Type_create_f90_integer makes its narrowest type, which is signed, from MPI_BYTE. */
    return BINE_UINT8 == number && NULL != type->args ? BINE_INT8 : number;
}

bine_kernel_t *bine_host_kernel(const ompi_op_t *op, const ompi_datatype_t *type)
{
    static const uint8_t ops[OMPI_OP_NUM_OF_TYPES] = {
        [OMPI_OP_MAX] = BINE_MAX,   [OMPI_OP_MIN] = BINE_MIN,   [OMPI_OP_SUM] = BINE_SUM,
        [OMPI_OP_PROD] = BINE_PROD, [OMPI_OP_LAND] = BINE_LAND, [OMPI_OP_LOR] = BINE_LOR,
        [OMPI_OP_LXOR] = BINE_LXOR, [OMPI_OP_BAND] = BINE_BAND, [OMPI_OP_BOR] = BINE_BOR,
        [OMPI_OP_BXOR] = BINE_BXOR};
    /* Open MPI refuses a predefined op on any derived type, even a duplicate. */
    if (0 == (op->o_flags & OMPI_OP_FLAGS_INTRINSIC) || !ompi_datatype_is_predefined(type)) {
        return NULL;
    }
    return bine_kernel_for(ops[op->op_type], number_of(type));
}
