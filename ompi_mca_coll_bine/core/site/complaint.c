/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/complaint.h"

#include <stdarg.h>
#include <stdio.h>

void bine_complaint_write(bine_complaint_t *complaint, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(complaint->text, sizeof(complaint->text), format, values);
    va_end(values);
}

void bine_complaint_locate(bine_complaint_t *complaint, const char *path)
{
    bine_complaint_t cause = *complaint;
    if (0 == cause.line) {
        bine_complaint_write(complaint, "%s: %s", path, cause.text);
    } else {
        bine_complaint_write(complaint, "%s:%d: %s", path, cause.line, cause.text);
    }
}
