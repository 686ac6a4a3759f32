/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Saves a profile as two CSV files: one of its rows, and one of its ranks. */

#ifndef BINE_DIAGNOSIS_PROFILE_FILES_H
#define BINE_DIAGNOSIS_PROFILE_FILES_H

#include "diagnosis/profile/profile.h"

/* The profile is sorted, and has its waiting. `is_final` is false while the job still runs. */
void bine_profile_save(const bine_profile_t *profile, int job_ranks, bool is_final,
                       const char *path);

#endif
