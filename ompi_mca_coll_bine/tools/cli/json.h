/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Writes JSON values. */

#ifndef BINE_TOOLS_CLI_JSON_H
#define BINE_TOOLS_CLI_JSON_H

#include <stdio.h>

void bine_json_string(const char *text, FILE *stream);

/* Words with spaces between them, as an array of strings. */
void bine_json_words(const char *words, FILE *stream);

#endif
