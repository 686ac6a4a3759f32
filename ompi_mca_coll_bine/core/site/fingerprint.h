/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A 64-bit hash of a sequence of numbers. */

#ifndef BINE_CORE_SITE_FINGERPRINT_H
#define BINE_CORE_SITE_FINGERPRINT_H

#include <stdint.h>

/* The mixing function of SplitMix64. */
static inline uint64_t bine_fingerprint_add(uint64_t fingerprint, uint64_t number)
{
    uint64_t bits = fingerprint * 0x9e3779b97f4a7c15 + number + 1;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

#endif
