/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Shows a merged profile as a table for people, and saves it as CSV. */

#ifndef BINE_DIAGNOSIS_PROFILE_OUTPUT_H
#define BINE_DIAGNOSIS_PROFILE_OUTPUT_H

#include "diagnosis/profile/rows.h"

/* Prints the table if the settings ask for it, and writes the file unless `path` is empty. */
void bine_profile_publish(const bine_profile_t *profile, int job_ranks, const char *path);

#endif
