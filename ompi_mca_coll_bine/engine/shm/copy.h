/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Functions that copy data into and out of shared memory. */

#ifndef BINE_ENGINE_SHM_COPY_H
#define BINE_ENGINE_SHM_COPY_H

#include <stddef.h>
#include <string.h>

#ifdef __SSE2__
#    define BINE_CAN_STREAM 1
#else
#    define BINE_CAN_STREAM 0
#endif

/*
 * Writes past the caches, where the processor can. A distant core reads memory several times as
 * fast as it takes lines out of another core's cache.
 */
void bine_stream(char *to, const char *from, size_t bytes);

/*
 * glibc's copy starts at both ends, may run backwards, and takes a string instruction from 2 KiB
 * on. All three are slow on lines that must first be fetched from another core or from memory.
 */
#define BINE_SHORT_COPY_BYTES ((size_t) 256)

/* Copies more than BINE_SHORT_COPY_BYTES. The two ranges must not overlap. */
void bine_copy_forwards(char *to, const char *from, size_t bytes);

static inline void bine_copy(char *to, const char *from, size_t bytes)
{
    if (bytes > BINE_SHORT_COPY_BYTES) {
        bine_copy_forwards(to, from, bytes);
    } else if (0 != bytes) {
        /* Unlike memcpy, no compiler turns this into the string instruction. */
        memmove(to, from, bytes);
    }
}

#endif
