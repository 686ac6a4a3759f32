/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Values as people type them. */

#ifndef BINE_SELECT_PARSE_H
#define BINE_SELECT_PARSE_H

#include <stdbool.h>
#include <stddef.h>

/* Reads a size such as 4096, 64k, 1 MB or 2GiB. Every prefix is a power of 1024. */
bool bine_parse_bytes(const char *text, size_t *bytes);

#endif
