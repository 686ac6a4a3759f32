/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Runs a call in two parts: a survey of the blocks' lengths, and then the movement of the data. See
 * core/compose/survey.h.
 */

#ifndef BINE_ENGINE_RUN_SURVEY_H
#define BINE_ENGINE_RUN_SURVEY_H

#include "engine/run/cache.h"

/*
 * Makes `first` the call that runs the survey, in `memory`, and returns its entry, which the caller
 * holds. NULL if out of memory.
 */
bine_entry_t *bine_survey_begin(const bine_description_t *whole, bine_memory_t *memory,
                                bine_description_t *first);

/* Likewise makes `second` the call that moves the data, once the survey has run. */
bine_entry_t *bine_survey_conclude(const bine_description_t *whole, const bine_decision_t *decision,
                                   const bine_memory_t *memory, bine_description_t *second);

#endif
