/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Declares the builders that the registry names. One that is written for bcast, scatter or
 * allgather, and ends in bine_orient(), also serves the collective that runs it backwards.
 */

#ifndef BINE_CORE_ALGORITHMS_BUILDERS_H
#define BINE_CORE_ALGORITHMS_BUILDERS_H

#include "core/plan/arithmetic.h"
#include "core/plan/plan.h"

#define ALGORITHM(number, name, aliases, collectives, builder, ...) bine_builder_t builder;
#include "core/algorithms/rows.def"
#undef ALGORITHM

#endif
