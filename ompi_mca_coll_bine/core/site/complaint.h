/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* An error message for the user about a bad input, such as a file or a parameter. */

#ifndef BINE_CORE_SITE_COMPLAINT_H
#define BINE_CORE_SITE_COMPLAINT_H

#include <stdbool.h>

typedef struct bine_complaint_t {
    int line; /* the line at fault, counted from 1, or 0 if there is none */
    char text[1024];
} bine_complaint_t;

void bine_complaint_write(bine_complaint_t *complaint, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Writes the message and evaluates to false, so that a parser can return it. */
#define BINE_COMPLAIN(...) (bine_complaint_write(__VA_ARGS__), false)

/* Puts "FILE:LINE: " before the message, or "FILE: " if it has no line. */
void bine_complaint_locate(bine_complaint_t *complaint, const char *path);

#endif
