/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Lets a program address a user's buffer that has gaps as if it were packed. */

#ifndef BINE_ENGINE_BUFFERS_ACCESSOR_H
#define BINE_ENGINE_BUFFERS_ACCESSOR_H

#include "engine/buffers/operand.h"

typedef struct bine_accessor_t {
    const bine_operand_t *operand;
    /* With neither of these two, all the blocks are one row of elements. */
    const size_t *offsets; /* where each block starts, then the end; the first stands for 0 */
    size_t block_bytes;    /* of each block's place, if only its start is used */
    bine_bookmark_t bookmark;
    bool may_be_on_device; /* or what it is copied to or from */
} bine_accessor_t;

/* The longest start of some packed bytes that lies in one row of elements. */
bine_extract_t bine_accessor_find(bine_accessor_t *accessor, size_t offset, size_t bytes);

/* Where some packed bytes are if they are in one piece, or NULL. */
char *bine_accessor_address(bine_accessor_t *accessor, size_t offset, size_t bytes);

void bine_accessor_read(bine_accessor_t *accessor, size_t offset, size_t bytes, char *packed);
void bine_accessor_write(bine_accessor_t *accessor, size_t offset, size_t bytes,
                         const char *packed);

#endif
