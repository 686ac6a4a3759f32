/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A schedule in Graphviz's language, on standard output. Ranks are columns and time runs down, so
 * the width of an arrow's stride is the distance that its message travels.
 */

#ifndef BINE_TOOLS_CLI_DRAWING_H
#define BINE_TOOLS_CLI_DRAWING_H

#include "tools/cli/arrows.h"

/* Call these in order, and print the title between the first two. */
void bine_drawing_open_title(void);
void bine_drawing_start(const bine_schedule_t *schedule);
void bine_drawing_add(const bine_schedule_t *schedule, const bine_arrow_t *arrow);
void bine_drawing_finish(void);

#endif
