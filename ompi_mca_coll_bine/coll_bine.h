/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* coll/bine: the component's parameters, and its messages to the user. */

#ifndef MCA_COLL_BINE_H
#define MCA_COLL_BINE_H

#include "algorithms/registry.h"
#include "compose/model.h"
#include "runtime/compat.h"
#include "select/rules.h"

#include <limits.h>
#include <unistd.h>

BEGIN_C_DECLS

/* The parameters of one collective. */
typedef struct mca_coll_bine_choice_t {
    int algorithm;
    size_t segment_size;
    int radix;
    char *rules_text;
    const bine_rules_t *rules;
} mca_coll_bine_choice_t;

typedef struct mca_coll_bine_component_t {
    mca_coll_base_component_t super;

    int priority;
    int verbose;
    int report;
    bool doctor;
    bool profile;
    char *profile_file;
    bool strict;
    bool reproducible;
    bool supply_components;
    bool host_buffers;
    bool progress_thread;
    size_t cache_size;
    mca_coll_bine_choice_t choices[BINE_COLLECTIVE_COUNT];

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
} mca_coll_bine_component_t;

OMPI_DECLSPEC extern mca_coll_bine_component_t mca_coll_bine_component;

/* BINE_AUTO, BINE_FALLBACK, or the number of the algorithm that the parameters force. */
static inline int mca_coll_bine_forced(bine_collective_t collective)
{
    return bine_collective_reduces(collective) && mca_coll_bine_component.reproducible
               ? BINE_USE_REPRODUCIBLE
               : mca_coll_bine_component.choices[collective].algorithm;
}

void mca_coll_bine_log(int level, const char *format, ...) __opal_attribute_format__(printf, 2, 3);

/* Topics are those of help-mpi-coll-bine.txt. */
void mca_coll_bine_show_help(const char *topic, ...);

/* Keeps the first mistake in this rank's settings, until the ranks can agree on who speaks. */
void mca_coll_bine_note_mistake(const char *topic, ...);
bool mca_coll_bine_has_mistake(void);

/* Collective: ends the job, once the rank that speaks has shown its mistake. */
void mca_coll_bine_stop_together(bool speaks, ompi_communicator_t *comm);

typedef struct mca_coll_bine_path_t {
    char text[2 * PATH_MAX];
} mca_coll_bine_path_t;

/*
 * Where a file that is written at exit goes, or "" without a name. The program may change its
 * directory meanwhile, and a job that it spawns inherits the name.
 */
mca_coll_bine_path_t mca_coll_bine_output_path(const char *name);

END_C_DECLS

#endif
