/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Replaces a file atomically, so that a reader sees either all the old text or all the new. */

#ifndef BINE_CORE_SITE_REPLACE_H
#define BINE_CORE_SITE_REPLACE_H

#include "core/site/complaint.h"

/* Checks that bine_replace() could write the file, so that a long run can fail at its start. */
bool bine_can_replace(const char *path, bine_complaint_t *complaint);
bool bine_replace(const char *path, const char *text, bine_complaint_t *complaint);

#endif
