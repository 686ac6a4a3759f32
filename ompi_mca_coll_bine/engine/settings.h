/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The user's settings, as docs/parameters.md describes them. common/settings/ fills them. */

#ifndef BINE_ENGINE_SETTINGS_H
#define BINE_ENGINE_SETTINGS_H

#include "core/algorithms/registry.h"
#include "core/compose/model.h"
#include "core/select/rules.h"
#include "engine/attributes.h"

typedef struct bine_collective_settings_t {
    int algorithm;
    size_t segment_size;
    int radix;
    char *rules_text;
    bine_rules_t *rules;
} bine_collective_settings_t;

/* A time that the user may give with decimals. */
typedef struct bine_duration_t {
    char *text;
    double seconds;
} bine_duration_t;

typedef struct bine_settings_t {
    int priority;
    int verbose;
    int report;
    bool doctor;
    bool profile;
    char *profile_file;
    bool profile_stock;
    bine_duration_t profile_interval;
    bool check;
    bine_duration_t watchdog;
    bool strict;
    bool reproducible;
    bool supply_components;
    bool host_buffers;
    bool progress_thread;
    size_t cache_size;
    bine_collective_settings_t collectives[BINE_COLLECTIVE_COUNT];

    int adapt;
    bool adapt_restlessly;
    char *save_rules;
    bine_transport_t network;
    bine_transport_t node;

    char *topology_file;
    char *topology_pattern;
    int topology_level;
    bool topology_from_environment;
    char *xname_file;
    char *fake_nodes;
    char *fake_groups;
    char *cart_dims;
    bool cart_is_torus;

    size_t shm_size;
    char *shm_directory;
    bool shm_single_copy;
    size_t shm_single_copy_size;
    bool shm_trials;
    int shm_cores;
} bine_settings_t;

extern BINE_HIDDEN bine_settings_t bine_settings;

static inline bool bine_is_profiling(void)
{
    return bine_settings.profile || bine_settings.profile_stock
           || (NULL != bine_settings.profile_file && '\0' != bine_settings.profile_file[0]);
}

/* BINE_AUTO, BINE_FALLBACK, or the number of the algorithm that the parameters force. */
static inline int bine_forced_algorithm(bine_collective_t collective)
{
    return bine_collective_reduces(collective) && bine_settings.reproducible
               ? BINE_USE_REPRODUCIBLE
               : bine_settings.collectives[collective].algorithm;
}

#endif
