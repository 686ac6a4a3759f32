/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Arrays that grow. */

#ifndef BINE_CORE_PLAN_ARRAY_H
#define BINE_CORE_PLAN_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

bool bine_array_grow(void *array_address, size_t *capacity, size_t needed, size_t item_bytes);

/* Makes room for `needed` items. False, with the array as it was, if memory runs out. */
#define BINE_RESERVE(array, capacity, needed)                                                      \
    ((needed) <= (capacity) || bine_array_grow(&(array), &(capacity), (needed), sizeof(*(array))))

#endif
