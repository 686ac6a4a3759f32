/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/kernels.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/*
 * Each kernel is one plain loop, which the compiler vectorises. No element depends on another, even
 * in place, so it may skip its check for overlap, which would send those calls down a scalar path.
 */
#if defined(__clang__)
#    pragma clang diagnostic ignored "-Wpass-failed" /* sanitizers prevent vectorising */
#    define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#    pragma GCC optimize("tree-vectorize", "vect-cost-model=dynamic", "no-trapping-math")
#    define INDEPENDENT _Pragma("GCC ivdep")
#endif

typedef bine_kernel_t *const table_t[BINE_NUMBER_COUNT][BINE_OP_COUNT];

// clang-format off
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and attributes */

/* An element is `parts` numbers of `type`, and each result is `formula` of the operands a and b. */
#define DEFINE(isa, op, number, type, parts, formula)                                          \
    TARGET_##isa static void isa##_##op##_##number(const void *left, const void *right,        \
                                                   void *result, size_t count)                 \
    {                                                                                          \
        typedef type __attribute__((aligned(1), may_alias)) item_t;                            \
        INDEPENDENT for (size_t i = 0; i < count * (parts); ++i) {                             \
            type a = ((const item_t *) left)[i];                                               \
            type b = ((const item_t *) right)[i];                                              \
            ((item_t *) result)[i] = (type) (formula);                                         \
        }                                                                                      \
    }

#define LIST(isa, op, number, type, parts, formula) [BINE_##number][BINE_##op] = isa##_##op##_##number,

/* Unsigned arithmetic gives a signed type's bits too, and cannot overflow. */
#define DEFINE_EITHER_SIGN(isa, op, bits, formula)                                             \
    DEFINE(isa, op, UINT##bits, uint##bits##_t, 1, formula)

#define LIST_EITHER_SIGN(isa, op, bits, formula)                                               \
    [BINE_INT##bits][BINE_##op] = isa##_##op##_UINT##bits,                                       \
    [BINE_UINT##bits][BINE_##op] = isa##_##op##_UINT##bits,

#define EXTREMES(DO, isa, number, type)                                                        \
    DO(isa, MAX, number, type, 1, b > a ? b : a)                                               \
    DO(isa, MIN, number, type, 1, b < a ? b : a)

#define INTEGERS(DO, isa, bits)                                                                \
    EXTREMES(DO, isa, INT##bits, int##bits##_t)                                                \
    EXTREMES(DO, isa, UINT##bits, uint##bits##_t)                                              \
    DO##_EITHER_SIGN(isa, SUM, bits, a + b)                                                    \
    DO##_EITHER_SIGN(isa, PROD, bits, 1U * a * b) /* or 16 bits would be promoted to int */    \
    DO##_EITHER_SIGN(isa, LAND, bits, (0 != a) & (0 != b))                                     \
    DO##_EITHER_SIGN(isa, LOR, bits, 0 != (a | b))                                             \
    DO##_EITHER_SIGN(isa, LXOR, bits, (0 != a) ^ (0 != b))                                     \
    DO##_EITHER_SIGN(isa, BAND, bits, a & b)                                                   \
    DO##_EITHER_SIGN(isa, BOR, bits, a | b)                                                    \
    DO##_EITHER_SIGN(isa, BXOR, bits, a ^ b)

/* Of two NaNs the processor keeps its first operand, and the compiler may put either first. */
#define REALS(DO, isa, number, type)                                                           \
    EXTREMES(DO, isa, number, type)                                                            \
    DO(isa, SUM, number, type, 1, a + (isnan(a) ? 0 : b))                                      \
    DO(isa, PROD, number, type, 1, a * (isnan(a) ? 0 : b))                                     \
    DO(isa, SUM, number##_COMPLEX, type, 2, a + (isnan(a) ? 0 : b))

#define ALL(DO, isa)                                                                           \
    INTEGERS(DO, isa, 8) INTEGERS(DO, isa, 16) INTEGERS(DO, isa, 32) INTEGERS(DO, isa, 64)     \
    REALS(DO, isa, FLOAT, float) REALS(DO, isa, DOUBLE, double)

/* The kernels for one instruction set, and a table of them by that name. */
#define KERNELS(isa) ALL(DEFINE, isa) static table_t isa = {ALL(LIST, isa)}

/* NOLINTEND(bugprone-macro-parentheses) */
// clang-format on

#define TARGET_baseline
KERNELS(baseline);

#if defined(__x86_64__)
#    define TARGET_avx2 __attribute__((target("avx2")))
#    define TARGET_avx512 __attribute__((target("avx512bw,avx512dq,avx512vl")))
KERNELS(avx2);
KERNELS(avx512);
#endif

/* Fortran's REAL*16 is IEEE quad here, and Open MPI takes it for x87's long double of that size. */
#if defined(__x86_64__)
__extension__ typedef __float128 real16_t;
#    define QUADS(DO)                                                                              \
        EXTREMES(DO, baseline, QUAD, real16_t)                                                     \
        DO(baseline, SUM, QUAD, real16_t, 1, a + b)                                                \
        DO(baseline, PROD, QUAD, real16_t, 1, a *b)                                                \
        DO(baseline, SUM, QUAD_COMPLEX, real16_t, 2, a + b)
QUADS(DEFINE)

static void multiply_quad_complex(const void *left, const void *right, void *result, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        real16_t a[2];
        real16_t b[2];
        memcpy(a, (const char *) left + i * sizeof(a), sizeof(a));
        memcpy(b, (const char *) right + i * sizeof(b), sizeof(b));
        real16_t product[] = {a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]};
        memcpy((char *) result + i * sizeof(product), product, sizeof(product));
    }
}

static table_t quads = {QUADS(LIST)[BINE_QUAD_COMPLEX][BINE_PROD] = multiply_quad_complex};
#else
static table_t quads = {{NULL}};
#endif

static table_t *best_table(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")
        && __builtin_cpu_supports("avx512vl")) {
        return &avx512;
    }
    if (__builtin_cpu_supports("avx2")) {
        return &avx2;
    }
#endif
    return &baseline;
}

bine_kernel_t *bine_kernel_for(bine_op_t op, bine_number_t number)
{
    return number >= BINE_QUAD ? quads[number][op] : (*best_table())[number][op];
}
