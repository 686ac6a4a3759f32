/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/shm/copy.h"

#include "core/plan/arithmetic.h"
#include "engine/shm/layout.h"

#if BINE_CAN_STREAM
#    include <emmintrin.h>
#endif

void bine_stream(char *to, const char *from, size_t bytes)
{
    size_t done = 0;
#if BINE_CAN_STREAM
    done = bine_min_size(-(uintptr_t) to % BINE_SHM_LINE, bytes);
    memcpy(to, from, done);
    for (; done + BINE_SHM_LINE <= bytes; done += BINE_SHM_LINE) {
        __m128i *line = (__m128i *) (to + done);
        const __m128i *source = (const __m128i *) (from + done);
        _mm_stream_si128(line, _mm_loadu_si128(source));
        _mm_stream_si128(line + 1, _mm_loadu_si128(source + 1));
        _mm_stream_si128(line + 2, _mm_loadu_si128(source + 2));
        _mm_stream_si128(line + 3, _mm_loadu_si128(source + 3));
    }
    /* A store with release semantics does not order streaming stores, so they need a fence. */
    _mm_sfence();
#endif
    memcpy(to + done, from + done, bytes - done);
}

static inline __attribute__((always_inline)) void copy_lines(char *to, const char *from,
                                                             size_t bytes)
{
    typedef char half_line_t __attribute__((vector_size(BINE_SHM_LINE / 2), aligned(1), may_alias));
    size_t last = bytes - BINE_SHM_LINE;
    /* After the first step, no store straddles two lines. */
    size_t step = BINE_SHM_LINE - (uintptr_t) to % BINE_SHM_LINE;
    for (size_t done = 0; done < last; done += step, step = BINE_SHM_LINE) {
        ((half_line_t *) (to + done))[0] = ((const half_line_t *) (from + done))[0];
        ((half_line_t *) (to + done))[1] = ((const half_line_t *) (from + done))[1];
    }
    memcpy(to + last, from + last, BINE_SHM_LINE);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void copy_by_avx2(char *to, const char *from, size_t bytes)
{
    copy_lines(to, from, bytes);
}
#endif

void bine_copy_forwards(char *to, const char *from, size_t bytes)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        copy_by_avx2(to, from, bytes);
        return;
    }
#endif
    copy_lines(to, from, bytes);
}
