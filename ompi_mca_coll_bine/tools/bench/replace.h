/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Replaces a file in one step, so that it is either the old one or the new one, whole. */

#ifndef BINE_BENCH_REPLACE_H
#define BINE_BENCH_REPLACE_H

#include <stdbool.h>

/* Both complain if they return false. The first changes nothing, and comes before long work. */
bool bench_can_replace(const char *path);
bool bench_replace(const char *path, const char *text);

#endif
