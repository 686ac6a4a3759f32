/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/plan/collective.h"

#include <strings.h>

#define NAMES_OF(constant, name, traits) {#name, "i" #name, #name "_init"},

static const char *const names[][BINE_FORM_COUNT] = {BINE_COLLECTIVES(NAMES_OF)};

const char *bine_form_name(bine_collective_t collective, bine_form_t form)
{
    return names[collective][form];
}

bool bine_form_parse(const char *name, bine_collective_t *collective, bine_form_t *form)
{
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        for (int j = 0; j < BINE_FORM_COUNT; ++j) {
            if (0 == strcasecmp(name, names[i][j])) {
                *collective = (bine_collective_t) i;
                *form = (bine_form_t) j;
                return true;
            }
        }
    }
    return false;
}

bool bine_collective_parse(const char *name, bine_collective_t *collective)
{
    bine_form_t form;
    return bine_form_parse(name, collective, &form) && BINE_BLOCKING == form;
}
