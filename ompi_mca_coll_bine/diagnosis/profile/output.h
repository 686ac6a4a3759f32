/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Shows a merged profile as a table for people, and saves it as CSV. */

#ifndef BINE_DIAGNOSIS_PROFILE_OUTPUT_H
#define BINE_DIAGNOSIS_PROFILE_OUTPUT_H

#include "diagnosis/profile/profile.h"

/*
 * Prints a final profile if the settings ask for it, and writes the files unless `path` is empty.
 */
void bine_profile_publish(bine_profile_t *profile, int job_ranks, bool is_final, const char *path);

#endif
