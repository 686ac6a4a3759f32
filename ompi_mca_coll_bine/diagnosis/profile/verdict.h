/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Explains a profile: where ranks waited, who was late, and what would make the job faster. */

#ifndef BINE_DIAGNOSIS_PROFILE_VERDICT_H
#define BINE_DIAGNOSIS_PROFILE_VERDICT_H

#include "diagnosis/profile/profile.h"

/* The profile is sorted, and has its waiting. */
void bine_verdict_print(FILE *stream, const bine_profile_t *profile);

#endif
