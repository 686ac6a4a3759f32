/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reduces with every pair of a predefined operation and type that Open MPI accepts, on a new
 * communicator and on one that is warm. Integers overflow, and are compared with a scalar loop.
 * Other types are compared with MPI_Reduce_local. Rank 0 prints "pairs N", and "calls N" for each
 * collective.
 */

#include "mpi/case/case.h"
#include "mpi/expect.h"
#include "tools/host.h"

#include <string.h>

/* How a number is stored. An element is one number, or two if it is complex or has an index. */
typedef enum number_t {
    NONE,
    INTEGER,
    NATURAL, /* unsigned */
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
    ONE(SIGNED_CHAR, INTEGER), ONE(UNSIGNED_CHAR, NATURAL), ONE(CHAR, INTEGER), ONE(BYTE, NATURAL),
    ONE(SHORT, INTEGER), ONE(UNSIGNED_SHORT, NATURAL), ONE(INT, INTEGER), ONE(UNSIGNED, NATURAL),
    ONE(LONG, INTEGER), ONE(UNSIGNED_LONG, NATURAL), ONE(LONG_LONG, INTEGER),
    ONE(UNSIGNED_LONG_LONG, NATURAL), ONE(INT8_T, INTEGER), ONE(UINT8_T, NATURAL),
    ONE(INT16_T, INTEGER), ONE(UINT16_T, NATURAL), ONE(INT32_T, INTEGER), ONE(UINT32_T, NATURAL),
    ONE(INT64_T, INTEGER), ONE(UINT64_T, NATURAL), ONE(AINT, INTEGER), ONE(OFFSET, INTEGER),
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

/* A few numbers, vectors of 16 to 256 bytes and their neighbours, and a long one. */
static const int lengths[] = {1, 3, 15, 16, 17, 31, 32, 33, 63, 64, 65, 257};
#define LONG_BYTES 20000

#define MOST_RANKS 8

static const bine_collective_t collectives[] = {BINE_ALLREDUCE, BINE_REDUCE,
                                                BINE_REDUCE_SCATTER_BLOCK};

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

static bool is_integer(const element_t *element)
{
    return NONE == element->second && (INTEGER == element->first || NATURAL == element->first);
}

/* Random bits, with enough zeros for the logical operations. Ranks read from different places. */
static void fill_integers(char *data, size_t bytes, int first, int count, int rank)
{
    static uint64_t pool[MOST_RANKS * (LONG_BYTES + 1024) / sizeof(uint64_t)];
    static bool is_filled;
    for (uint32_t i = 0; !is_filled && i < LENGTH(pool); ++i) {
        pool[i] =
            0 == case_hash(i, 0) % 5 ? 0 : (uint64_t) case_hash(i, 1) << 32U | case_hash(i, 2);
    }
    is_filled = true;
    memcpy(data, (char *) &pool[37 * (size_t) rank] + (size_t) first * bytes,
           (size_t) count * bytes);
}

/* Elements from `first` on. Other numbers than integers are small, so any bracketing is exact. */
static void fill(char *data, const element_t *element, int first, int count, int rank)
{
    field_t fields[2];
    size_t extent = list_fields(element, fields);
    if (is_integer(element)) {
        fill_integers(data, extent, first, count, rank);
        return;
    }
    for (int i = 0; i < 2 * count; ++i) {
        field_t field = fields[i % 2];
        int value = (int) (case_hash((uint32_t) rank, (uint32_t) (2 * first + i)) % 7);
        if (NONE != field.number) {
            store(data + (size_t) (i / 2) * extent + field.offset, field.number, field.bytes,
                  TRUTH == field.number ? value % 2 : value - 3);
        }
    }
}

/* Flipping the `sign` bit makes signed numbers compare as unsigned ones. */
static uint64_t apply(MPI_Op op, uint64_t a, uint64_t b, uint64_t sign)
{
    bool is_less = (a ^ sign) < (b ^ sign);
    return MPI_MAX == op    ? (is_less ? b : a)
           : MPI_MIN == op  ? (is_less ? a : b)
           : MPI_SUM == op  ? a + b
           : MPI_PROD == op ? a * b
           : MPI_LAND == op ? a && b
           : MPI_LOR == op  ? a || b
           : MPI_LXOR == op ? !a != !b
           : MPI_BAND == op ? a & b
           : MPI_BOR == op  ? a | b
                            : a ^ b;
}

static void reduce_locally(const char *in, char *inout, int count, const element_t *element,
                           MPI_Op op)
{
    if (!is_integer(element)) {
        EXPECT(MPI_SUCCESS == MPI_Reduce_local(in, inout, count, element->type, op));
        return;
    }
    field_t fields[2];
    size_t bytes = list_fields(element, fields);
    size_t low = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(uint64_t) - bytes : 0;
    uint64_t sign = INTEGER == element->first ? UINT64_C(1) << (8 * bytes - 1) : 0;
    for (size_t at = 0; at < (size_t) count * bytes; at += bytes) {
        uint64_t a = 0;
        uint64_t b = 0;
        memcpy((char *) &a + low, in + at, bytes);
        memcpy((char *) &b + low, inout + at, bytes);
        uint64_t result = apply(op, a, b, sign);
        memcpy(inout + at, (char *) &result + low, bytes);
    }
}

typedef struct call_t {
    bine_collective_t collective;
    const element_t *element;
    const operator_t *by;
    MPI_Comm comm;
    int count;
    bool in_place;
} call_t;

static int make(const call_t *call, const void *input, void *output)
{
    MPI_Datatype type = call->element->type;
    MPI_Op op = call->by->op;
    return BINE_ALLREDUCE == call->collective
               ? MPI_Allreduce(input, output, call->count, type, op, call->comm)
           : BINE_REDUCE == call->collective
               ? MPI_Reduce(input, output, call->count, type, op, 0, call->comm)
               : MPI_Reduce_scatter_block(input, output, call->count, type, op, call->comm);
}

static bool agrees(const call_t *call)
{
    const element_t *element = call->element;
    int rank = rank_in(call->comm);
    int size = size_of(call->comm);
    bool scatters = BINE_REDUCE_SCATTER_BLOCK == call->collective;
    bool has_result = BINE_REDUCE != call->collective || 0 == rank;
    bool in_place = call->in_place && has_result;
    int total = scatters ? size * call->count : call->count;
    int first = scatters ? rank * call->count : 0;

    field_t fields[2];
    size_t extent = list_fields(element, fields);
    /* One element in, so that nothing is aligned for vector instructions. */
    char *memory = allocate(3 * (size_t) total + 1, extent);
    char *input = memory + extent;
    char *output = input + (size_t) total * extent;
    char *expected = output + (size_t) total * extent;

    fill(expected, element, first, call->count, 0);
    for (int peer = 1; peer < size && has_result; ++peer) {
        fill(input, element, first, call->count, peer);
        reduce_locally(input, expected, call->count, element, call->by->op);
    }
    memset(output, 0x55, (size_t) total * extent);
    fill(in_place ? output : input, element, 0, total, rank);
    bool is_right = MPI_SUCCESS == make(call, in_place ? MPI_IN_PLACE : input, output);
    for (int i = 0; i < 2 * call->count && has_result && is_right; ++i) {
        field_t field = fields[i % 2];
        size_t offset = (size_t) (i / 2) * extent + field.offset;
        is_right = are_equal(expected + offset, output + offset, field.number, field.bytes);
    }
    free(memory);
    return is_right;
}

/* The long vector comes last. In place and not take turns, from `turn` on. */
static int count_failures(call_t call, int turn, const char *state)
{
    int element_bytes = 0;
    MPI_Type_size(call.element->type, &element_bytes);
    int failures = 0;
    for (int i = 0; i <= LENGTH(lengths); ++i) {
        call.count = i < LENGTH(lengths) ? lengths[i] : LONG_BYTES / element_bytes + 1;
        call.in_place = 0 != (turn + i) % 2;
        if (!agrees(&call)) {
            char name[MPI_MAX_OBJECT_NAME];
            int length = 0;
            MPI_Type_get_name(call.element->type, name, &length);
            fprintf(stderr, "FAILED %s %s: %s of %d %s%s\n", state,
                    bine_collective_name(call.collective), call.by->name, call.count, name,
                    call.in_place ? ", in place" : "");
            ++failures;
        }
    }
    return failures;
}

static int pairs;

/* MPICH accepts some pairs that the standard lacks, and then aborts on them. */
static bool is_worth_trying(const element_t *element, MPI_Op op)
{
    bool is_logical = MPI_LAND == op || MPI_LOR == op || MPI_LXOR == op;
    bool is_bitwise = MPI_BAND == op || MPI_BOR == op || MPI_BXOR == op;
    return !BINE_FOR_MPICH
           || (MPI_BYTE == element->type ? is_bitwise
               : TRUTH == element->first ? is_logical
               : REAL == element->first  ? !is_logical && !is_bitwise
                                         : MPI_WCHAR != element->type);
}

static int try_every_operator(const element_t *element)
{
    int failures = 0;
    for (int i = 0; i < LENGTH(operators); ++i) {
        long double zeros[2][2] = {{0}};
        if (!is_worth_trying(element, operators[i].op)
            || MPI_SUCCESS
                   != MPI_Reduce_local(zeros[0], zeros[1], 1, element->type, operators[i].op)) {
            continue;
        }
        ++pairs;
        for (int j = 0; j < LENGTH(collectives); ++j) {
            call_t call = {collectives[j], element, &operators[i], MPI_COMM_WORLD, 0, false};
            failures += count_failures(call, 0, "warm");
            MPI_Comm_dup(MPI_COMM_WORLD, &call.comm);
            failures += count_failures(call, 1, "cold");
            MPI_Comm_free(&call.comm);
        }
    }
    return failures;
}

int main(void)
{
    MPI_Init(NULL, NULL);
    EXPECT(size_of(MPI_COMM_WORLD) <= MOST_RANKS);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    for (int i = 0; i < 100; ++i) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
    int failures = 0;
    for (int i = 0; i < LENGTH(elements); ++i) {
        failures += try_every_operator(&elements[i]);
    }
    for (int digits = 2; digits <= 16; digits *= 2) {
        element_t element = {MPI_DATATYPE_NULL, INTEGER, NONE, false};
        MPI_Type_create_f90_integer(digits, &element.type);
        failures += try_every_operator(&element);
    }
    if (0 == rank_in(MPI_COMM_WORLD)) {
        printf("pairs %d\ncalls %d\n", pairs, pairs * 2 * (LENGTH(lengths) + 1));
    }
    MPI_Finalize();
    return 0 == failures ? EXIT_SUCCESS : EXIT_FAILURE;
}
