/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Counts the calls of one kind, so that only a few of them need to be timed. */

#ifndef BINE_CORE_SELECT_CALL_COUNT_H
#define BINE_CORE_SELECT_CALL_COUNT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct bine_call_count_t {
    uint64_t calls;
    uint64_t next_due; /* the first call that is due for timing, counted from 1 */
} bine_call_count_t;

static inline bool bine_latest_call_is_due(const bine_call_count_t *count)
{
    return count->calls >= count->next_due;
}

static inline bool bine_next_call_is_due(const bine_call_count_t *count)
{
    return count->calls + 1 >= count->next_due;
}

#endif
