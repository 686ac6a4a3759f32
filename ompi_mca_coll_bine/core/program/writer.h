/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Appends actions to a program, and works out what each must wait for. */

#ifndef BINE_CORE_PROGRAM_WRITER_H
#define BINE_CORE_PROGRAM_WRITER_H

#include "core/program/program.h"

#define BINE_MOST_OUTSTANDING 64

typedef struct bine_writer_t {
    bine_program_t *program;
    bine_intervals_t uses;     /* by address: the last action to write it, and the readers since */
    bine_intervals_t channels; /* by peer and direction: the last message */
    bine_link_t *readers;
    size_t reader_count;
    size_t reader_capacity;
    int last_fence;
    /* Circular lists of the latest limited receives and sends. */
    int in_turn[2][BINE_MOST_OUTSTANDING];
    int turns[2];
    /* The caller sets these two. */
    int window;                 /* the most outstanding messages to or from one peer */
    size_t longest_queued_send; /* a longer one waits until the last to its peer has finished */
    bool out_of_memory;
} bine_writer_t;

/* A writer starts zeroed. This empties the program; false if out of memory. */
bool bine_writer_begin(bine_writer_t *writer, bine_program_t *program);
void bine_writer_free(bine_writer_t *writer);

/* Appends an action, given its verb, peer, addresses and length. An address that it lacks is 0. */
void bine_writer_add(bine_writer_t *writer, bine_action_t action);

/* Makes the latest message wait for the limited one that is `most` earlier in its direction. */
void bine_writer_limit(bine_writer_t *writer, int most);

/* False if memory ran out on the way. */
bool bine_writer_succeeded(const bine_writer_t *writer);

/*
 * Returns how many scratch units the program touches. With `compact`, it is changed to use that
 * many from offset 0, and nothing more can be added.
 */
size_t bine_writer_scratch_units(bine_writer_t *writer, bool compact);

#endif
