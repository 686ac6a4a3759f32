/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/plan/array.h"

#include <stdlib.h>
#include <string.h>

bool bine_array_grow(void *array_address, size_t *capacity, size_t needed, size_t item_bytes)
{
    size_t wanted = *capacity < 4 ? 8 : 2 * *capacity;
    if (wanted < needed) {
        wanted = needed;
    }

    /* The caller's pointer is not a void *, so it is read and written as bytes. */
    void *array;
    memcpy(&array, array_address, sizeof(array));
    array = realloc(array, wanted * item_bytes);
    if (NULL == array) {
        return false;
    }
    memcpy(array_address, &array, sizeof(array));
    *capacity = wanted;
    return true;
}
