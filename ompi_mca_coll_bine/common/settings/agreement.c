/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/settings/agreement.h"

#include "common/messages.h"
#include "common/settings/parameters.h"
#include "core/site/fingerprint.h"
#include "core/site/names.h"
#include "core/site/shapes.h"
#include "engine/settings.h"

#include <stdio.h>

/* Hashes a text. Rules and torus dimensions are parsed first, so their spelling may differ. */
static uint64_t meaning_of(const void *storage, const char *text)
{
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        if (storage == &bine_settings.collectives[i].rules_text) {
            return bine_rules_fingerprint(bine_settings.collectives[i].rules);
        }
    }
    bine_grid_t torus;
    bine_complaint_t ignored;
    if (storage != &bine_settings.cart_dims || !bine_parse_torus(text, &torus, &ignored)) {
        return bine_name_hash(text);
    }
    uint64_t fingerprint = 0;
    for (int i = 0; i < torus.dimension_count; ++i) {
        fingerprint = bine_fingerprint_add(fingerprint, (uint64_t) torus.sizes[i]);
    }
    return fingerprint;
}

static void describe_parameter(const bine_parameter_t *parameter, bine_setting_t *own)
{
    snprintf(own->name, sizeof(own->name), "%s",
             bine_setting_name(BINE_HOST_SYNTAX, parameter->name, "").text);
    const void *storage = parameter->storage;
    if (bine_parameter_is_text(parameter)) {
        const char *text = bine_parameter_text(parameter);
        own->number = meaning_of(storage, text);
        snprintf(own->value.text, sizeof(own->value.text), "\"%s\"", text);
        return;
    }
    own->number = BINE_FLAG_PARAMETER == parameter->kind ? *(const bool *) storage
                  : bine_parameter_is_size(parameter)    ? *(const size_t *) storage
                                                         : (uint64_t) * (const int *) storage;
    snprintf(own->value.text, sizeof(own->value.text), "%lld", (long long) own->number);
    if (BINE_FLAG_PARAMETER == parameter->kind) {
        snprintf(own->value.text, sizeof(own->value.text), 0 != own->number ? "true" : "false");
    } else if (BINE_ALGORITHM_PARAMETER == parameter->kind) {
        const bine_algorithm_t *algorithm =
            bine_algorithm_by_number(parameter->collective, (int) own->number);
        snprintf(own->value.text, sizeof(own->value.text), "%s",
                 NULL != algorithm          ? algorithm->name
                 : BINE_AUTO == own->number ? "auto"
                                            : "fallback");
    }
}

static int setting_count(void)
{
    int count = 0;
    while (NULL != bine_parameter_at(count)) {
        ++count;
    }
    return BINE_HOST_OWN_SETTINGS + count;
}

/* The setting's `number` is 0 for a local parameter, and for a position past the last. */
static bine_setting_t setting_at(int position)
{
    bine_setting_t own = {.name = "one of another release"};
    const bine_parameter_t *parameter = bine_parameter_at(position - BINE_HOST_OWN_SETTINGS);
    if (position < BINE_HOST_OWN_SETTINGS) {
        bine_host_own_setting(position, &own);
    } else if (NULL != parameter && !parameter->is_local) {
        describe_parameter(parameter, &own);
    }
    return own;
}

uint64_t bine_settings_fingerprint(void)
{
    uint64_t fingerprint = 0;
    for (int position = 0, count = setting_count(); position < count; ++position) {
        fingerprint = bine_fingerprint_add(fingerprint, setting_at(position).number);
    }
    return fingerprint;
}

/* Collective. Does not return if any rank's value is not that of rank 0. */
static int compare_setting(int position, bine_host_comm_t *comm)
{
    bine_setting_t own = setting_at(position);
    bool is_first = 0 == bine_host_rank(comm);
    bine_value_text_t first = is_first ? own.value : (bine_value_text_t){{0}};
    uint64_t first_number = is_first ? own.number : 0;
    int error = bine_exchange_maxima(&first_number, 1, comm);
    uint64_t claim = bine_exchange_claim(first_number != own.number, comm);
    if (BINE_SUCCESS == error) {
        error = bine_exchange_maxima(&claim, 1, comm);
    }
    if (BINE_SUCCESS != error || 0 == claim) {
        return error;
    }

    bine_exchange_maxima(first.words, BINE_MAX_EXCHANGED_WORDS, comm);
    bine_note_mistake("different-settings", own.name, first.text, bine_host_rank(comm),
                      own.value.text);
    bine_stop_together(bine_exchange_claim(true, comm) == claim, comm);
    return BINE_OTHER_ERROR;
}

int bine_stop_for_settings(bine_host_comm_t *comm)
{
    uint64_t count = (uint64_t) setting_count();
    int error = bine_exchange_maxima(&count, 1, comm);
    for (int position = 0; position < (int) count && BINE_SUCCESS == error; ++position) {
        error = compare_setting(position, comm);
    }
    return BINE_SUCCESS == error ? BINE_OTHER_ERROR : error;
}
