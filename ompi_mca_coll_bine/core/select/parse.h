/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Values as people type them. */

#ifndef BINE_CORE_SELECT_PARSE_H
#define BINE_CORE_SELECT_PARSE_H

#include "core/plan/call.h"

/* Reads a size such as 4096, 64k, 1 MB or 2GiB. Every prefix is a power of 1024. */
bool bine_parse_bytes(const char *text, size_t *bytes);

bool bine_parse_int(const char *text, int *value);

/* Whether a list such as bine,tuned has the name. */
bool bine_list_has(const char *list, const char *name);

/* Reads "auto", "fallback", or the name or number of one of the collective's algorithms. */
bool bine_parse_algorithm(const char *text, bine_collective_t collective, int *number);

#endif
