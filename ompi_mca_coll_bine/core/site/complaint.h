/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What is wrong with an input, in words for the user. */

#ifndef BINE_CORE_SITE_COMPLAINT_H
#define BINE_CORE_SITE_COMPLAINT_H

#include <stdbool.h>

typedef struct bine_complaint_t {
    int line; /* in a file, from 1; otherwise 0 */
    char text[1024];
} bine_complaint_t;

void bine_complaint_write(bine_complaint_t *complaint, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Writes the text, and is false: a parser's result when it fails. */
#define BINE_COMPLAIN(...) (bine_complaint_write(__VA_ARGS__), false)

/* Puts "FILE:LINE: " before the text. */
void bine_complaint_locate(bine_complaint_t *complaint, const char *path);

#endif
