/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Each parser behind one signature, with checks of what it promises. */

#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the named parser accepts the bytes. Aborts if it breaks a promise. */
bool fuzz_target_accepts(const char *target, const uint8_t *data, size_t size);

#endif
