/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Writes the component's parameters through MPI_T. */

#ifndef TESTS_CASE_SETTINGS_H
#define TESTS_CASE_SETTINGS_H

#include "core/plan/collective.h"

#include <stddef.h>

/* After MPI_Init. Ends the job if the component is not loaded. */
void settings_open(void);
void settings_close(void);

/* Both return MPI_T's error code. */
int settings_try_algorithm(bine_collective_t collective, int number);
int settings_try_radix(bine_collective_t collective, int radix);

void settings_set_algorithm(bine_collective_t collective, int number);
void settings_set_segment(bine_collective_t collective, size_t bytes);
void settings_set_strict(bool strict);

/* Returns the size that it had. */
size_t settings_swap_cache_size(size_t bytes);

#endif
