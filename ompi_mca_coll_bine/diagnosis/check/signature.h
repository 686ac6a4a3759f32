/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A hash of a type signature, which is the sequence of basic types in a message. It is a polynomial
 * in the basic types, so 2 x (int, int) and 4 x int get the same hash, however they were built.
 */

#ifndef BINE_DIAGNOSIS_CHECK_SIGNATURE_H
#define BINE_DIAGNOSIS_CHECK_SIGNATURE_H

#include <stddef.h>
#include <stdint.h>

typedef struct bine_signature_t {
    uint64_t hash;
    uint64_t power; /* the base, to the number of basic types in the sequence */
} bine_signature_t;

#define BINE_EMPTY_SIGNATURE ((bine_signature_t){0, 1})

static inline bine_signature_t bine_signature_of_basic(unsigned type)
{
    return (bine_signature_t){type + UINT64_C(1), UINT64_C(0x9E3779B97F4A7C15)};
}

static inline bine_signature_t bine_signature_append(bine_signature_t first, bine_signature_t next)
{
    return (bine_signature_t){first.hash * next.power + next.hash, first.power * next.power};
}

static inline bine_signature_t bine_signature_repeat(bine_signature_t signature, size_t count)
{
    bine_signature_t all = BINE_EMPTY_SIGNATURE;
    for (; 0 != count; count /= 2, signature = bine_signature_append(signature, signature)) {
        all = 0 != count % 2 ? bine_signature_append(all, signature) : all;
    }
    return all;
}

#endif
