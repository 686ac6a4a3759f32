/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The table of parameters: their names, defaults and help. */

#ifndef BINE_COMMON_SETTINGS_PARAMETERS_H
#define BINE_COMMON_SETTINGS_PARAMETERS_H

#include "common/settings/parameter.h"

/* Registers every parameter with the host, and puts its value into bine_settings. */
void bine_parameters_register(void);

/* The registered parameters, in order. NULL past the last. */
const bine_parameter_t *bine_parameter_at(int index);

/* Warns of settings that others make pointless. One rank calls it. */
void bine_parameters_warn(void);

#endif
