/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A node whose members all live in this process, and a kernel that ThreadSanitizer can watch. */

#ifndef TESTS_TRANSPORT_SUPPORT_H
#define TESTS_TRANSPORT_SUPPORT_H

#include "engine/shm/message.h"

#include <stdio.h>
#include <stdlib.h>

#define MEMBERS 4
#define LONGEST_BYTES ((size_t) 600 * 1024)

#define EXPECT(condition) expect_at(condition, #condition, __FILE__, __LINE__)

static inline void expect_at(bool holds, const char *condition, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
        _Exit(EXIT_FAILURE);
    }
}

typedef struct node_t {
    char *regions;
    bine_shm_t *members[MEMBERS];
} node_t;

node_t node_create(size_t spill_bytes);
void node_free(node_t *node);

/* LONGEST_BYTES of noise, which differ from key to key. */
const char *noise(uint32_t key);

/* The calling thread's cross-memory attach, which fails once its allowance is used up. */
typedef struct kernel_t {
    int allowance;
    int reads;
    int writes;
    int refusals;
} kernel_t;

extern _Thread_local kernel_t kernel;

#endif
