/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/program/program.h"

#include <stdlib.h>

void bine_program_free(bine_program_t *program)
{
    free(program->actions);
    free(program->followers);
    *program = (bine_program_t){0};
}

size_t bine_program_bytes(const bine_program_t *program)
{
    return program->action_capacity * sizeof(bine_action_t)
           + program->follower_capacity * sizeof(bine_link_t);
}
