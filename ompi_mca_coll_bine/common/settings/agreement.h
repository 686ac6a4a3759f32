/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Checks that all ranks have the same settings. That covers every parameter that is not local, so a
 * new one needs nothing here. It also covers the host's settings that decide whether bine serves a
 * call.
 */

#ifndef BINE_COMMON_SETTINGS_AGREEMENT_H
#define BINE_COMMON_SETTINGS_AGREEMENT_H

#include "common/discovery/exchange.h"

/* A value's text, in the form that bine_exchange_maxima() can send. */
typedef union bine_value_text_t {
    uint64_t words[BINE_MAX_EXCHANGED_WORDS];
    char text[BINE_MAX_EXCHANGED_WORDS * sizeof(uint64_t)];
} bine_value_text_t;

typedef struct bine_setting_t {
    uint64_t number; /* the value, or a hash of it */
    char name[128];
    bine_value_text_t value; /* as the user knows it */
} bine_setting_t;

uint64_t bine_settings_fingerprint(void);

/* Collective, for when the fingerprints differ: names the parameter and ends the job, or fails. */
int bine_stop_for_settings(bine_host_comm_t *comm);

#endif
