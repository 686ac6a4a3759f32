/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What `auto` chooses. docs/tuning.md has the same as a table. */

#ifndef BINE_CORE_SELECT_DEFAULTS_H
#define BINE_CORE_SELECT_DEFAULTS_H

#include "core/select/decision.h"

bine_decision_t bine_default(const bine_call_t *call);

#endif
