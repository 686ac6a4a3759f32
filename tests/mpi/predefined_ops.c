/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Compares allreduce with MPI_Reduce_local for every pair of a predefined operation and type that
 * Open MPI accepts. Rank 0 prints "pairs N" and "calls N".
 */

#include "mpi/case/case.h"
#include "mpi/expect.h"

#include <string.h>

/* How a number is stored. An element is one number, or two if it is complex or has an index. */
typedef enum number_t {
    NONE,
    INTEGER,
    TRUTH,
    REAL
} number_t;

typedef struct element_t {
    MPI_Datatype type;
    number_t first;
    number_t second;
    bool has_int_index; /* otherwise two numbers are equally long */
} element_t;

typedef struct operator_t {
    MPI_Op op;
    const char *name;
} operator_t;

// clang-format off
#define ONE(type, number) {MPI_##type, number, NONE, false}
#define TWO(type, number) {MPI_##type, number, number, false}
#define INDEXED(type, number) {MPI_##type, number, INTEGER, true}
#define OPERATOR(name) {MPI_##name, #name}

static const element_t elements[] = {
    ONE(SIGNED_CHAR, INTEGER), ONE(UNSIGNED_CHAR, INTEGER), ONE(CHAR, INTEGER), ONE(BYTE, INTEGER),
    ONE(SHORT, INTEGER), ONE(UNSIGNED_SHORT, INTEGER), ONE(INT, INTEGER), ONE(UNSIGNED, INTEGER),
    ONE(LONG, INTEGER), ONE(UNSIGNED_LONG, INTEGER), ONE(LONG_LONG, INTEGER),
    ONE(UNSIGNED_LONG_LONG, INTEGER), ONE(INT8_T, INTEGER), ONE(UINT8_T, INTEGER),
    ONE(INT16_T, INTEGER), ONE(UINT16_T, INTEGER), ONE(INT32_T, INTEGER), ONE(UINT32_T, INTEGER),
    ONE(INT64_T, INTEGER), ONE(UINT64_T, INTEGER), ONE(AINT, INTEGER), ONE(OFFSET, INTEGER),
    ONE(COUNT, INTEGER), ONE(WCHAR, INTEGER), ONE(C_BOOL, TRUTH), ONE(CXX_BOOL, TRUTH),
    ONE(FLOAT, REAL), ONE(DOUBLE, REAL), ONE(LONG_DOUBLE, REAL),
    TWO(C_FLOAT_COMPLEX, REAL), TWO(C_DOUBLE_COMPLEX, REAL), TWO(C_LONG_DOUBLE_COMPLEX, REAL),
    TWO(CXX_FLOAT_COMPLEX, REAL), TWO(CXX_DOUBLE_COMPLEX, REAL), TWO(CXX_LONG_DOUBLE_COMPLEX, REAL),
    INDEXED(FLOAT_INT, REAL), INDEXED(DOUBLE_INT, REAL), INDEXED(LONG_DOUBLE_INT, REAL),
    INDEXED(SHORT_INT, INTEGER), INDEXED(2INT, INTEGER), INDEXED(LONG_INT, INTEGER),
    ONE(INTEGER, INTEGER), ONE(LOGICAL, TRUTH), ONE(REAL, REAL), ONE(DOUBLE_PRECISION, REAL),
    TWO(COMPLEX, REAL), TWO(DOUBLE_COMPLEX, REAL),
    TWO(2INTEGER, INTEGER), TWO(2REAL, REAL), TWO(2DOUBLE_PRECISION, REAL),
#ifdef MPI_INTEGER8
    ONE(INTEGER1, INTEGER), ONE(INTEGER2, INTEGER), ONE(INTEGER4, INTEGER), ONE(INTEGER8, INTEGER),
#endif
#ifdef MPI_COMPLEX16
    ONE(REAL4, REAL), ONE(REAL8, REAL), TWO(COMPLEX8, REAL), TWO(COMPLEX16, REAL),
#endif
};

static const operator_t operators[] = {
    OPERATOR(MAX), OPERATOR(MIN), OPERATOR(SUM), OPERATOR(PROD), OPERATOR(LAND), OPERATOR(LOR),
    OPERATOR(LXOR), OPERATOR(BAND), OPERATOR(BOR), OPERATOR(BXOR), OPERATOR(MAXLOC),
    OPERATOR(MINLOC),
};
// clang-format on

/* In a flag's line, whole with a tail after the vector instructions, and in slices. */
static const int counts[] = {1, 3, 61, 2503};

#define MOST_BYTES ((size_t) 2504 * 32)

static void store(char *to, number_t number, size_t bytes, int value)
{
    int8_t as_8 = (int8_t) value;
    int16_t as_16 = (int16_t) value;
    int64_t as_64 = value;
    float as_float = (float) value;
    double as_double = value;
    long double as_long_double = value;
    const void *integers[] = {[1] = &as_8, [2] = &as_16, [4] = &value, [8] = &as_64};
    const void *reals[] = {[4] = &as_float, [8] = &as_double};
    memcpy(to, bytes > 8 ? &as_long_double : (REAL == number ? reals : integers)[bytes], bytes);
}

/* By value, since padding and the sign of a zero may differ. */
static bool are_equal(const char *a, const char *b, number_t number, size_t bytes)
{
    if (REAL != number) {
        return 0 == memcmp(a, b, bytes);
    }
    return sizeof(float) == bytes    ? *(const float *) a == *(const float *) b
           : sizeof(double) == bytes ? *(const double *) a == *(const double *) b
                                     : *(const long double *) a == *(const long double *) b;
}

typedef struct field_t {
    number_t number;
    size_t offset;
    size_t bytes;
} field_t;

/* Returns the element's extent. */
static size_t list_fields(const element_t *element, field_t fields[2])
{
    int size = 0;
    MPI_Aint lower_bound = 0;
    MPI_Aint extent = 0;
    MPI_Type_size(element->type, &size);
    MPI_Type_get_extent(element->type, &lower_bound, &extent);
    size_t second = NONE == element->second  ? 0
                    : element->has_int_index ? sizeof(int)
                                             : (size_t) size / 2;
    size_t first = (size_t) size - second;
    fields[0] = (field_t){element->first, 0, first};
    fields[1] = (field_t){element->second, first > second ? first : second, second};
    return (size_t) extent;
}

/*
 * Every result is exact, whatever the bracketing. Nothing overflows either: Open MPI's vectorised
 * sums of short integers saturate, and their scalar tails wrap.
 */
static void fill(char *data, const element_t *element, MPI_Op op, int count, int rank)
{
    field_t fields[2];
    size_t extent = list_fields(element, fields);
    for (int i = 0; i < 2 * count; ++i) {
        field_t field = fields[i % 2];
        int value = (int) (case_hash((uint32_t) rank, (uint32_t) i) % 7);
        if (TRUTH == field.number) {
            value %= 2;
        } else if (INTEGER == field.number && (MPI_SUM == op || MPI_PROD == op)) {
            value %= 4;
        } else {
            value -= 3;
        }
        if (NONE != field.number) {
            store(data + (size_t) (i / 2) * extent + field.offset, field.number, field.bytes,
                  value);
        }
    }
}

static bool allreduce_agrees(const element_t *element, MPI_Op op, int count, bool in_place)
{
    static long double storage[3][MOST_BYTES / sizeof(long double)];
    field_t fields[2];
    size_t extent = list_fields(element, fields);
    /* One element in, so that nothing is aligned for vector instructions. */
    char *input = (char *) storage[0] + extent;
    char *output = (char *) storage[1] + extent;
    char *expected = (char *) storage[2];

    fill(expected, element, op, count, 0);
    for (int rank = 1; rank < size_of(MPI_COMM_WORLD); ++rank) {
        fill(input, element, op, count, rank);
        EXPECT(MPI_SUCCESS == MPI_Reduce_local(input, expected, count, element->type, op));
    }
    memset(output, 0x55, (size_t) count * extent);
    fill(in_place ? output : input, element, op, count, rank_in(MPI_COMM_WORLD));
    bool agrees = MPI_SUCCESS
                  == MPI_Allreduce(in_place ? MPI_IN_PLACE : input, output, count, element->type,
                                   op, MPI_COMM_WORLD);
    for (int i = 0; i < 2 * count && agrees; ++i) {
        field_t field = fields[i % 2];
        size_t offset = (size_t) (i / 2) * extent + field.offset;
        agrees = are_equal(expected + offset, output + offset, field.number, field.bytes);
    }
    return agrees;
}

static int count_failures(const element_t *element, const operator_t *by)
{
    int failures = 0;
    for (int i = 0; i < 2 * LENGTH(counts); ++i) {
        if (!allreduce_agrees(element, by->op, counts[i / 2], i % 2)) {
            char name[MPI_MAX_OBJECT_NAME];
            int length = 0;
            MPI_Type_get_name(element->type, name, &length);
            fprintf(stderr, "FAILED %s of %d %s%s\n", by->name, counts[i / 2], name,
                    i % 2 ? ", in place" : "");
            ++failures;
        }
    }
    return failures;
}

int main(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    int pairs = 0;
    int failures = 0;
    for (int i = 0; i < LENGTH(elements); ++i) {
        for (int j = 0; j < LENGTH(operators); ++j) {
            long double zeros[2][2] = {{0}};
            if (MPI_SUCCESS
                == MPI_Reduce_local(zeros[0], zeros[1], 1, elements[i].type, operators[j].op)) {
                ++pairs;
                failures += count_failures(&elements[i], &operators[j]);
            }
        }
    }
    if (0 == rank_in(MPI_COMM_WORLD)) {
        printf("pairs %d\ncalls %d\n", pairs, pairs * 2 * LENGTH(counts));
    }
    MPI_Finalize();
    return 0 == failures ? EXIT_SUCCESS : EXIT_FAILURE;
}
