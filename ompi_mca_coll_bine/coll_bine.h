/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* coll/bine: the component, its modules, and what the glue files share. */

#ifndef MCA_COLL_BINE_H
#define MCA_COLL_BINE_H

#include "runtime/cache.h"
#include "runtime/discovery.h"
#include "select/decide.h"
#include "site/complaint.h"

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
    bool strict;
    bool supply_components;
    bool host_buffers;
    size_t cache_size;
    mca_coll_bine_choice_t choices[BINE_COLLECTIVE_COUNT];

    char *topology_file;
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

/* Applies a macro to the name of every collective in the module. */
#define MCA_COLL_BINE_FOREACH(apply)                                                               \
    apply(allgather) apply(allgatherv) apply(allreduce) apply(alltoall) apply(alltoallv)           \
        apply(barrier) apply(bcast) apply(gather) apply(reduce) apply(reduce_scatter)              \
            apply(reduce_scatter_block) apply(scatter)

#define MCA_COLL_BINE_FALLBACK_FIELD(name)                                                         \
    struct {                                                                                       \
        mca_coll_base_module_##name##_fn_t function;                                               \
        mca_coll_base_module_t *module;                                                            \
    } name; /* NOLINT(bugprone-macro-parentheses): a declaration */

/* Where a communicator's ranks are. Starts zeroed. */
typedef struct mca_coll_bine_surroundings_t {
    bool is_known;
    const bine_constraint_t *hazard; /* why bine must serve no call, or NULL */
    const bine_grid_t *grid;
    uint64_t fingerprint;
    bine_discovery_t found;
    bine_grid_t grid_storage;
} mca_coll_bine_surroundings_t;

/* The serial of the module that stands in where there was no memory for one. Its calls fail. */
#define MCA_COLL_BINE_STARVED UINT64_MAX

/* One per communicator. */
typedef struct mca_coll_bine_module_t {
    mca_coll_base_module_t super;
    uint64_t serial; /* from 1 on */

    mca_coll_bine_surroundings_t surroundings;

    struct bine_shm_t *shm;
    bine_shm_state_t shm_state;
    size_t calls_without_shm;
    /* Counts cannot choose for an alltoallv, so one that was handed over stands for all that
     * follow. */
    struct {
        bine_tally_t *tally; /* or NULL */
        int forced;
    } handed_over_alltoallv;

    /* What served each collective before bine was enabled. The modules are retained. */
    struct {
        MCA_COLL_BINE_FOREACH(MCA_COLL_BINE_FALLBACK_FIELD)
    } fallback;
} mca_coll_bine_module_t;

OBJ_CLASS_DECLARATION(mca_coll_bine_module_t);

/* coll_bine_module.c */
mca_coll_base_module_t *mca_coll_bine_comm_query(ompi_communicator_t *comm, int *priority);

/* coll_bine_collectives.c: points the module's function table at bine's entries. */
void mca_coll_bine_set_entries(mca_coll_base_module_t *module);

/* coll_bine_dispatch.c: serves a call, unless it returns OPAL_ERR_TAKE_NEXT_OPTION. */
int mca_coll_bine_dispatch(const bine_arguments_t *arguments, mca_coll_bine_module_t *module);

/* coll_bine_surroundings.c: once for the process, then collectively for each communicator. */
void mca_coll_bine_prepare_surroundings(void);
int mca_coll_bine_discover(ompi_communicator_t *comm, mca_coll_bine_surroundings_t *surroundings);

/* coll_bine_shared_memory.c: counts a call that wants it, and then sets it up, collectively. */
bool mca_coll_bine_earns_shared_memory(mca_coll_bine_module_t *module,
                                       const bine_decision_t *decision, size_t bytes);
int mca_coll_bine_set_up_shared_memory(mca_coll_bine_module_t *module, ompi_communicator_t *comm,
                                       const bine_call_t *call);

/* coll_bine_place.c */
typedef struct mca_coll_bine_place_t {
    bine_place_t keys;
    bool has_bad_file;
    bine_complaint_t complaint;
} mca_coll_bine_place_t;

void mca_coll_bine_find_place(mca_coll_bine_place_t *own);

/* coll_bine_settings.c: before MPI_Init spreads the ranks' data, and after. */
void mca_coll_bine_publish_priority(void);
void mca_coll_bine_prepare_settings(void);
uint64_t mca_coll_bine_settings_fingerprint(void);
/* Collective, if the fingerprints differ: names the parameter. Returns only an error. */
int mca_coll_bine_stop_for_settings(ompi_communicator_t *comm);

/* coll_bine_parameters.c */
int mca_coll_bine_register_parameters(void);

/* coll_bine_counters.c */
void mca_coll_bine_register_counters(void);

/* coll_bine_variables.c: stops the job if a parameter had a value that makes no sense. */
void mca_coll_bine_check_variables(void);

/* coll_bine_unheard.c */
void mca_coll_bine_warn_of_unheard_settings(void);

/* coll_bine_release.c: compares the running Open MPI with the build's, and warns once. */
typedef enum mca_coll_bine_release_t {
    MCA_COLL_BINE_SAME_RELEASE,
    MCA_COLL_BINE_OTHER_RELEASE, /* of the same series, such as 4.1 */
    MCA_COLL_BINE_OTHER_SERIES,
} mca_coll_bine_release_t;

mca_coll_bine_release_t mca_coll_bine_check_release(void);

/* coll_bine_supply.c: opens the components that an include list such as "bine,tuned" lacks. */
int mca_coll_bine_supply_components(void);

/* coll_bine_messages.c: topics are those of help-mpi-coll-bine.txt. */
void mca_coll_bine_show_help(const char *topic, ...);
/* For faults that every rank is likely to find: the job ends with one message. */
void mca_coll_bine_stop_job(const char *topic, ...);
/* Collective: ends the job, once the rank that has a message has shown it. */
void mca_coll_bine_stop_together(ompi_communicator_t *comm);
void mca_coll_bine_log(int level, const char *format, ...) __opal_attribute_format__(printf, 2, 3);

/* coll_bine_report.c: the calls that were decided the same way. */
struct bine_tally_t {
    bine_collective_t collective;
    bine_decision_t decision;
    volatile size_t calls;
    volatile size_t bytes;
    bool was_announced;
    bine_tally_t *next;
};

/* Prints the report, if it was asked for. */
void mca_coll_bine_report_close(void);
/* NULL if out of memory. */
bine_tally_t *mca_coll_bine_tally(bine_collective_t collective, const bine_decision_t *decision);
/* Adds a collective's calls or bytes to `sums`, which is indexed by algorithm number. */
void mca_coll_bine_add_tallies(bine_collective_t collective, bool of_bytes,
                               unsigned long long *sums);

static inline const char *mca_coll_bine_decision_name(const bine_decision_t *decision)
{
    return NULL == decision->algorithm ? "fallback" : decision->algorithm->name;
}

END_C_DECLS

#endif
