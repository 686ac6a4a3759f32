/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/operation.h"

#include "mpi/expect.h"

#include <math.h>
#include <string.h>

/* Packed elements are not aligned, hence memcpy throughout. */

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof(word));
    return word;
}

static double double_at(const uint8_t *bytes)
{
    double value = 0;
    memcpy(&value, bytes, sizeof(value));
    return value;
}

static void add_words(const uint8_t *left, uint8_t *right, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
        uint32_t sum = word_at(left + at) + word_at(right + at);
        memcpy(right + at, &sum, sizeof(sum));
    }
}

static void xor_bytes(const uint8_t *left, uint8_t *right, size_t bytes)
{
    for (size_t at = 0; at < bytes; ++at) {
        right[at] ^= left[at];
    }
}

static void add_bytes(const uint8_t *left, uint8_t *right, size_t bytes)
{
    for (size_t at = 0; at < bytes; ++at) {
        right[at] += left[at];
    }
}

static void prepare_pair(uint8_t *element, int rank)
{
    double value = word_at(element) % 5;
    memcpy(element, &value, sizeof(value));
    memcpy(element + sizeof(value), &rank, sizeof(rank));
}

static void keep_larger_pair(const uint8_t *left, uint8_t *right, size_t bytes)
{
    const size_t pair = sizeof(double) + sizeof(int);
    for (size_t at = 0; at < bytes; at += pair) {
        double lead = double_at(left + at) - double_at(right + at);
        bool earlier = word_at(left + at + sizeof(double)) < word_at(right + at + sizeof(double));
        if (lead > 0 || (0 == lead && earlier)) {
            memcpy(right + at, left + at, pair);
        }
    }
}

static void prepare_rounding(uint8_t *element, int rank)
{
    double value = (0 == rank % 2 ? 1 : -1) * (1000.0 + word_at(element)) / 7;
    memcpy(element, &value, sizeof(value));
}

static void prepare_cancelling(uint8_t *element, int rank)
{
    static const double values[] = {1e16, 0, -1e16, 0, 1};
    double value = rank < LENGTH(values) ? values[rank] : 0;
    memcpy(element, &value, sizeof(value));
}

static void add_doubles(const uint8_t *left, uint8_t *right, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof(double)) {
        double sum = double_at(left + at) + double_at(right + at);
        memcpy(right + at, &sum, sizeof(sum));
    }
}

/* 1e16 may swallow the 1. A lost operand of either sum is a far larger error. */
static bool within_one(const uint8_t *modelled, const uint8_t *actual)
{
    return fabs(double_at(modelled) - double_at(actual)) <= 1;
}

/* An odd determinant keeps long products from decaying to zero modulo 2^32. */
static void prepare_matrix(uint8_t *element, int rank)
{
    uint32_t m[4];
    memcpy(m, element, sizeof(m));
    m[0] |= 1U;
    m[3] |= 1U;
    m[1 + rank % 2] &= ~1U;
    memcpy(element, m, sizeof(m));
}

static void multiply_matrices(const uint8_t *left, uint8_t *right, size_t bytes)
{
    uint32_t a[4];
    uint32_t b[4];
    for (size_t at = 0; at < bytes; at += sizeof(a)) {
        memcpy(a, left + at, sizeof(a));
        memcpy(b, right + at, sizeof(b));
        uint32_t product[4] = {a[0] * b[0] + a[1] * b[2], a[0] * b[1] + a[1] * b[3],
                               a[2] * b[0] + a[3] * b[2], a[2] * b[1] + a[3] * b[3]};
        memcpy(right + at, product, sizeof(product));
    }
}

static void trace(const uint8_t *left, uint8_t *right, size_t bytes)
{
    uint32_t a[4];
    uint32_t b[4];
    for (size_t at = 0; at < bytes; at += sizeof(a)) {
        memcpy(a, left + at, sizeof(a));
        memcpy(b, right + at, sizeof(b));
        b[0] += a[0];
        for (int i = 1; i < 4; ++i) {
            b[i] = 3 * a[i] + 5 * b[i];
        }
        memcpy(right + at, b, sizeof(b));
    }
}

static bool same_first_word(const uint8_t *modelled, const uint8_t *actual)
{
    return word_at(modelled) == word_at(actual);
}

const operation_t operations[OP_COUNT] = {
    [OP_SUM] = {"sum", MPI_SUM, true, NULL, add_words, NULL},
    [OP_XOR] = {"xor", MPI_BXOR, true, NULL, xor_bytes, NULL},
    [OP_BYTE_SUM] = {"byte_sum", MPI_SUM, true, NULL, add_bytes, NULL},
    [OP_MAXLOC] = {"maxloc", MPI_MAXLOC, true, prepare_pair, keep_larger_pair, NULL},
    [OP_ROUNDING] = {"rounding", MPI_SUM, true, prepare_rounding, add_doubles, within_one},
    [OP_CANCELLING] = {"cancelling", MPI_SUM, true, prepare_cancelling, add_doubles, within_one},
    [OP_USER_SUM] = {"user_sum", MPI_OP_NULL, true, NULL, add_words, NULL},
    [OP_MATRIX] = {"matrix", MPI_OP_NULL, false, prepare_matrix, multiply_matrices, NULL},
    [OP_TRACE] = {"trace", MPI_OP_NULL, true, NULL, trace, same_first_word},
};

/* Like any user's function, this trusts the buffers to be laid out as the datatype says. */
static void apply(op_t op, void *in, void *inout, int count, MPI_Datatype datatype)
{
    const layout_t *layout = layout_behind(datatype);
    uint8_t left[LAYOUT_MAX_SIZE];
    uint8_t right[LAYOUT_MAX_SIZE];
    for (int i = 0; i < count; ++i) {
        layout_pack(layout, (intptr_t) in, i, 1, left);
        layout_pack(layout, (intptr_t) inout, i, 1, right);
        operations[op].combine(left, right, layout->size);
        layout_unpack(layout, (intptr_t) inout, i, 1, right);
    }
}

static void apply_sum(void *in, void *inout, int *count, MPI_Datatype *datatype)
{
    apply(OP_USER_SUM, in, inout, *count, *datatype);
}

static void apply_matrix(void *in, void *inout, int *count, MPI_Datatype *datatype)
{
    apply(OP_MATRIX, in, inout, *count, *datatype);
}

static void apply_trace(void *in, void *inout, int *count, MPI_Datatype *datatype)
{
    apply(OP_TRACE, in, inout, *count, *datatype);
}

MPI_Op operation_handle(op_t op)
{
    static MPI_User_function *const functions[OP_COUNT] = {
        [OP_USER_SUM] = apply_sum, [OP_MATRIX] = apply_matrix, [OP_TRACE] = apply_trace};
    static MPI_Op handles[OP_COUNT];

    if (MPI_OP_NULL != operations[op].predefined) {
        return operations[op].predefined;
    }
    if (0 == handles[op]) {
        MPI_Op_create(functions[op], operations[op].commutative, &handles[op]);
    }
    return handles[op];
}
