/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Integer helpers: minima, logarithms, and arithmetic modulo the number of ranks. */

#ifndef BINE_CORE_PLAN_ARITHMETIC_H
#define BINE_CORE_PLAN_ARITHMETIC_H

#include <stdbool.h>
#include <stddef.h>

#define BINE_KIB ((size_t) 1 << 10)
#define BINE_MIB ((size_t) 1 << 20)

static inline int bine_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int bine_max(int a, int b)
{
    return a > b ? a : b;
}

static inline size_t bine_min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t bine_max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* The remainder that is never negative. */
static inline int bine_mod(int value, int modulus)
{
    int remainder = value % modulus;
    return remainder < 0 ? remainder + modulus : remainder;
}

static inline bool bine_is_power_of_two(int value)
{
    return 0 == (value & (value - 1));
}

static inline int bine_ceil_log2(int value)
{
    int bits = 0;
    for (unsigned rest = (unsigned) value - 1; 0 != rest; rest >>= 1) {
        ++bits;
    }
    return bits;
}

static inline int bine_ceil_log(int base, int value)
{
    int digits = 0;
    for (int rest = value - 1; 0 != rest; rest /= base) {
        ++digits;
    }
    return digits;
}

static inline int bine_power(int base, int exponent)
{
    int power = 1;
    while (exponent-- > 0) {
        power *= base;
    }
    return power;
}

static inline int bine_floor_log2(int value)
{
    return bine_ceil_log2(value) - !bine_is_power_of_two(value);
}

static inline int bine_reverse_bits(int value, int bits)
{
    int reversed = 0;
    for (int i = 0; i < bits; ++i) {
        reversed = reversed << 1 | (value >> i & 1);
    }
    return reversed;
}

#endif
