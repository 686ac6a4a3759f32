/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Turns callers into functions, files and lines, by running addr2line of GNU binutils. Without
 * that program, or without symbols, a caller is shown as an address in its object.
 */

#ifndef BINE_DIAGNOSIS_SYMBOLS_H
#define BINE_DIAGNOSIS_SYMBOLS_H

#include "diagnosis/caller.h"

#include <stdio.h>

typedef struct bine_location_text_t {
    char text[256];
} bine_location_text_t;

/* Says that a caller will be described soon, so that one run of addr2line can serve many. */
void bine_symbols_expect(const bine_caller_t *caller);

/* Such as "solve() at cg.c:41" or "libcg.so+0x1a2b". It is empty for an unknown caller. */
bine_location_text_t bine_symbols_describe(const bine_caller_t *caller);

/* Prints ", in solve() at cg.c:41", or nothing for an unknown caller. */
void bine_symbols_print(FILE *stream, const bine_caller_t *caller);

void bine_symbols_close(void);

#endif
