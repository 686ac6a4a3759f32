/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Hints to the compiler, for the fast path of short calls. */

#ifndef BINE_ENGINE_ATTRIBUTES_H
#define BINE_ENGINE_ATTRIBUTES_H

#define BINE_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define BINE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define BINE_NOINLINE __attribute__((noinline))
#define BINE_ALWAYS_INLINE __attribute__((always_inline))

/* A variable with this mark is reached directly, and not through the table of shared symbols. */
#define BINE_HIDDEN __attribute__((visibility("hidden")))

#endif
