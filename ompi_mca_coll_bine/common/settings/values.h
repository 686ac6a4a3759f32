/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reads the values of parameters strictly. Open MPI takes "abc" for the number 0, so a mistake
 * would silently change what runs. Here it is noted, and the first exchange stops the job.
 */

#ifndef BINE_COMMON_SETTINGS_VALUES_H
#define BINE_COMMON_SETTINGS_VALUES_H

#include "common/settings/parameter.h"

/* Stores what the user's text means. The host has stored a flag or a text itself. */
void bine_value_read(const bine_parameter_t *parameter, const char *text);

void bine_note_bad_value(const char *name, const char *text, const char *expected);

/* Whether a number is a value of a parameter that is stored as an int. */
bool bine_value_is_allowed(const bine_parameter_t *parameter, int value);

#endif
