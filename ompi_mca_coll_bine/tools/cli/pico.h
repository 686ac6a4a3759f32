/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Files for the benchmark suite PICO (HLC-Lab/pico). */

#ifndef BINE_TOOLS_CLI_PICO_H
#define BINE_TOOLS_CLI_PICO_H

#include "core/plan/collective.h"

/*
 * Exports the rows that have `tags`, and creates the directory. Reports errors and returns false.
 */
bool bine_pico_write(const char *directory, unsigned collectives, unsigned tags);

#endif
