/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/predefined.h"

#include "core/plan/arithmetic.h"
#include "engine/buffers/datatype.h"

#define INTEGERS (BINE_SIGNED | BINE_UNSIGNED)

#define OP(name, kernel, kinds)                                                                    \
    [BINE_OP_SLOT(MPI_##name)] = {MPI_##name, true, "MPI_" #name, kernel, kinds}

bine_host_op_t bine_mpich_ops[BINE_OP_SLOTS] = {
    OP(MAX, BINE_MAX, INTEGERS | BINE_REAL),
    OP(MIN, BINE_MIN, INTEGERS | BINE_REAL),
    OP(SUM, BINE_SUM, INTEGERS | BINE_REAL | BINE_COMPLEX),
    OP(PROD, BINE_PROD, INTEGERS | BINE_REAL | BINE_COMPLEX),
    OP(LAND, BINE_LAND, INTEGERS | BINE_LOGICAL),
    OP(LOR, BINE_LOR, INTEGERS | BINE_LOGICAL),
    OP(LXOR, BINE_LXOR, INTEGERS | BINE_LOGICAL),
    OP(BAND, BINE_BAND, INTEGERS | BINE_BYTE),
    OP(BOR, BINE_BOR, INTEGERS | BINE_BYTE),
    OP(BXOR, BINE_BXOR, INTEGERS | BINE_BYTE),
    OP(MINLOC, BINE_OTHER_OP, BINE_PAIR),
    OP(MAXLOC, BINE_OTHER_OP, BINE_PAIR),
    OP(REPLACE, BINE_OTHER_OP, 0),
    OP(NO_OP, BINE_OTHER_OP, 0),
};

/* clang-format off */
#define TYPE(name, kind) {MPI_##name, BINE_##kind, {0}}
#define PAIR(name, first, second) {MPI_##name, BINE_PAIR, {MPI_##first, MPI_##second}}

static const bine_predefined_t types[] = {
    TYPE(SIGNED_CHAR, SIGNED), TYPE(SHORT, SIGNED), TYPE(INT, SIGNED), TYPE(LONG, SIGNED),
    TYPE(LONG_LONG, SIGNED), TYPE(INT8_T, SIGNED), TYPE(INT16_T, SIGNED), TYPE(INT32_T, SIGNED),
    TYPE(INT64_T, SIGNED), TYPE(AINT, SIGNED), TYPE(OFFSET, SIGNED), TYPE(COUNT, SIGNED),
    TYPE(INTEGER, SIGNED), TYPE(INTEGER1, SIGNED), TYPE(INTEGER2, SIGNED), TYPE(INTEGER4, SIGNED),
    TYPE(INTEGER8, SIGNED),
    TYPE(UNSIGNED_CHAR, UNSIGNED), TYPE(UNSIGNED_SHORT, UNSIGNED), TYPE(UNSIGNED, UNSIGNED),
    TYPE(UNSIGNED_LONG, UNSIGNED), TYPE(UNSIGNED_LONG_LONG, UNSIGNED), TYPE(UINT8_T, UNSIGNED),
    TYPE(UINT16_T, UNSIGNED), TYPE(UINT32_T, UNSIGNED), TYPE(UINT64_T, UNSIGNED),
    TYPE(FLOAT, REAL), TYPE(DOUBLE, REAL), TYPE(LONG_DOUBLE, REAL), TYPE(REAL, REAL),
    TYPE(DOUBLE_PRECISION, REAL), TYPE(REAL4, REAL), TYPE(REAL8, REAL),
    TYPE(C_FLOAT_COMPLEX, COMPLEX), TYPE(C_DOUBLE_COMPLEX, COMPLEX),
    TYPE(C_LONG_DOUBLE_COMPLEX, COMPLEX), TYPE(CXX_FLOAT_COMPLEX, COMPLEX),
    TYPE(CXX_DOUBLE_COMPLEX, COMPLEX), TYPE(COMPLEX, COMPLEX), TYPE(DOUBLE_COMPLEX, COMPLEX),
    TYPE(COMPLEX8, COMPLEX), TYPE(COMPLEX16, COMPLEX), TYPE(CXX_LONG_DOUBLE_COMPLEX, COMPLEX),
    TYPE(C_BOOL, LOGICAL), TYPE(CXX_BOOL, LOGICAL), TYPE(LOGICAL, LOGICAL),
    TYPE(BYTE, BYTE), TYPE(WCHAR, OTHER_KIND), TYPE(CHARACTER, OTHER_KIND), TYPE(PACKED, OTHER_KIND),
    /* The standard has no ops on it, but MPICH has those of C's char. */
    {MPI_CHAR, CHAR_MIN < 0 ? BINE_SIGNED : BINE_UNSIGNED, {0}},
    PAIR(FLOAT_INT, FLOAT, INT), PAIR(DOUBLE_INT, DOUBLE, INT), PAIR(LONG_INT, LONG, INT),
    PAIR(SHORT_INT, SHORT, INT), PAIR(LONG_DOUBLE_INT, LONG_DOUBLE, INT), PAIR(2INT, INT, INT),
    PAIR(2INTEGER, INTEGER, INTEGER), PAIR(2REAL, REAL, REAL),
    PAIR(2DOUBLE_PRECISION, DOUBLE_PRECISION, DOUBLE_PRECISION),
};
/* clang-format on */

const bine_predefined_t *bine_mpich_predefined(MPI_Datatype handle)
{
    for (size_t i = 0; i < sizeof(types) / sizeof(types[0]); ++i) {
        if (handle == types[i].handle) {
            return &types[i];
        }
    }
    return NULL;
}

/* The library reduces the others: logicals, pairs and long doubles. */
bine_number_t bine_mpich_number(bine_type_kind_t kind, size_t bytes)
{
    if (0 != (kind & (INTEGERS | BINE_BYTE)) && bytes <= sizeof(int64_t)) {
        return (BINE_SIGNED == kind ? BINE_INT8 : BINE_UINT8) + __builtin_ctzl(bytes);
    }
    bytes /= BINE_COMPLEX == kind ? 2 : 1;
    if (0 != (kind & (BINE_REAL | BINE_COMPLEX)) && bytes <= sizeof(double)) {
        return (BINE_REAL == kind ? BINE_FLOAT : BINE_FLOAT_COMPLEX) + (sizeof(double) == bytes);
    }
    return BINE_OTHER_NUMBER;
}

void bine_host_reduce(bine_host_op_t *op, void *left, void *right, size_t count,
                      bine_host_type_t *type)
{
    for (size_t done = 0; done < count; done += INT_MAX) {
        ptrdiff_t offset = (ptrdiff_t) done * type->extent;
        bine_pmpi.Reduce_local(bine_displace(left, offset), bine_displace(right, offset),
                               (int) bine_min_size(count - done, INT_MAX), type->handle,
                               op->handle);
    }
}
