/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/settings/agreement.h"

#include "coll_bine.h"
#include "core/site/fingerprint.h"
#include "core/site/names.h"
#include "core/site/shapes.h"
#include "opal/mca/base/mca_base_var_group.h"
#include "open_mpi/discovery/exchange.h"
#include "open_mpi/settings/priorities.h"
#include "open_mpi/settings/stock_algorithms.h"

#include <stdio.h>
#include <time.h>

#define PRIORITY_KEY "coll.bine.priority"

/* The pauses grow, and add up to about 3 s. */
#define LOOKUP_ATTEMPTS 12
#define LOOKUP_PAUSE_NANOSECONDS 45000000L

/* A value's text, in the form that bine_exchange_maxima() can send. */
typedef union value_text_t {
    uint64_t words[BINE_MAX_EXCHANGED_WORDS];
    char text[BINE_MAX_EXCHANGED_WORDS * sizeof(uint64_t)];
} value_text_t;

typedef struct setting_t {
    uint64_t number; /* the value, or a hash of it */
    char name[128];
    value_text_t value; /* as the user knows it */
} setting_t;

/* The settings are numbered in this order. */
enum {
    HIGHER_COMPONENTS,
    FIRST_STOCK_ALGORITHM,
    FIRST_VARIABLE = FIRST_STOCK_ALGORITHM + BINE_COLLECTIVE_COUNT * BINE_FORM_COUNT
};

/* The indices of the component's variables. */
static const int *indices;
static int index_count;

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

/* The types are those that variables.c registers. */
static void describe_variable(const mca_base_var_t *variable, setting_t *own)
{
    snprintf(own->name, sizeof(own->name), "%s", variable->mbv_full_name);
    /* Open MPI calls it a union, but it is only as aligned as our variable. */
    const void *storage = variable->mbv_storage;
    if (MCA_BASE_VAR_TYPE_STRING == variable->mbv_type) {
        const char *text = NULL == *(char *const *) storage ? "" : *(char *const *) storage;
        own->number = meaning_of(storage, text);
        snprintf(own->value.text, sizeof(own->value.text), "\"%s\"", text);
        return;
    }
    own->number = MCA_BASE_VAR_TYPE_BOOL == variable->mbv_type ? *(const bool *) storage
                  : MCA_BASE_VAR_TYPE_SIZE_T == variable->mbv_type
                      ? *(const size_t *) storage
                      : (uint64_t) * (const int *) storage;
    snprintf(own->value.text, sizeof(own->value.text), "%lld", (long long) own->number);
    mca_base_var_enum_t *names = variable->mbv_enumerator;
    char *name = NULL;
    if (NULL != names
        && OPAL_SUCCESS == names->string_from_value(names, (int) own->number, &name)) {
        snprintf(own->value.text, sizeof(own->value.text), "%s", name);
    }
    free(name);
}

/* The setting's `number` is 0 for a local variable, and for a position past the last. */
static setting_t setting_at(int position)
{
    setting_t own = {.name = "one of another release"};
    const mca_base_var_t *variable;
    if (HIGHER_COMPONENTS == position) {
        const char *names = mca_coll_bine_higher_components();
        own.number = bine_name_hash(names);
        snprintf(own.name, sizeof(own.name), "the priority of another coll component");
        snprintf(own.value.text, sizeof(own.value.text), "%s above bine",
                 '\0' == names[0] ? "none" : names);
    } else if (position < FIRST_VARIABLE) {
        int index = position - FIRST_STOCK_ALGORITHM;
        int form = index % BINE_FORM_COUNT;
        const mca_coll_bine_stock_algorithm_t *forced =
            &mca_coll_bine_stock_algorithms[index / BINE_FORM_COUNT][form];
        own.number = (uint64_t) forced->number;
        snprintf(own.name, sizeof(own.name), "%s%s", forced->parameter,
                 BINE_BLOCKING == form ? ", under coll_tuned_use_dynamic_rules" : "");
        snprintf(own.value.text, sizeof(own.value.text), "%d", forced->number);
    } else if (position < FIRST_VARIABLE + index_count
               && OPAL_SUCCESS == mca_base_var_get(indices[position - FIRST_VARIABLE], &variable)
               && MCA_BASE_VAR_SCOPE_LOCAL != variable->mbv_scope) {
        describe_variable(variable, &own);
    }
    return own;
}

void mca_coll_bine_publish_priority(void)
{
    bine_publish_int(PRIORITY_KEY, bine_settings.priority);
}

static bool priority_of(int world_rank, bool fetches, int *priority)
{
    opal_process_name_t name = {OMPI_PROC_MY_NAME->jobid, (opal_vpid_t) world_rank};
    return bine_lookup_int(PRIORITY_KEY, name, fetches, priority);
}

/* Priorities are compared through the modex, as a rank where bine is off joins no exchange. */
static void check_priority(void)
{
    int first;
    if (!priority_of(0, false, &first) || first == bine_settings.priority) {
        return;
    }
    char values[2][16];
    snprintf(values[0], sizeof(values[0]), "%d", first);
    snprintf(values[1], sizeof(values[1]), "%d", bine_settings.priority);

    /* Only the lowest rank that differs reports it. Its abort ends the other ranks. */
    int rank = bine_host_process_rank();
    for (int lower = rank - 1, priority; lower > 0; --lower) {
        if (priority_of(lower, false, &priority) && priority != first) {
            return;
        }
    }
    bine_show_help("different-settings", "coll_bine_priority", values[0], rank, values[1]);
    bine_abort_job();
}

/* If any rank lacks bine, then some rank that has it comes just before one that does not. */
static void check_next_rank(void)
{
    int rank = bine_host_process_rank();
    int next = (rank + 1) % (int) ompi_process_info.num_procs;
    int priority;
    if (next == rank || bine_settings.priority < 0) {
        return;
    }
    /* Some launchers answer "not found" for a rank that has only not published its values yet. */
    for (int attempt = 1; !priority_of(next, true, &priority); ++attempt) {
        if (LOOKUP_ATTEMPTS == attempt) {
            bine_show_help("not-on-all-ranks", rank, ompi_process_info.nodename, next);
            bine_abort_job();
        }
        nanosleep(&(struct timespec){.tv_nsec = attempt * LOOKUP_PAUSE_NANOSECONDS}, NULL);
    }
}

bool mca_coll_bine_is_in_all_jobs(ompi_communicator_t *comm)
{
    opal_jobid_t checked = OMPI_PROC_MY_NAME->jobid;
    for (int rank = 0; OMPI_COMM_IS_DYNAMIC(comm) && rank < ompi_comm_size(comm); ++rank) {
        opal_process_name_t name = ompi_group_get_proc_name(comm->c_local_group, rank);
        if (name.jobid == checked || name.jobid == OMPI_PROC_MY_NAME->jobid) {
            continue;
        }
        int priority;
        if (!bine_lookup_int(PRIORITY_KEY, name, true, &priority)
            || priority != bine_settings.priority) {
            return false;
        }
        checked = name.jobid;
    }
    return true;
}

void mca_coll_bine_prepare_settings(void)
{
    const mca_base_var_group_t *group;
    if (OPAL_SUCCESS
        == mca_base_var_group_get(mca_base_var_group_find("ompi", "coll", "bine"), &group)) {
        indices = OPAL_VALUE_ARRAY_GET_BASE(&group->group_vars, int);
        index_count = (int) group->group_vars.array_size;
    }
    check_priority();
    check_next_rank();
}

uint64_t mca_coll_bine_settings_fingerprint(void)
{
    uint64_t fingerprint = 0;
    for (int position = 0; position < FIRST_VARIABLE + index_count; ++position) {
        fingerprint = bine_fingerprint_add(fingerprint, setting_at(position).number);
    }
    return fingerprint;
}

/* Collective. Does not return if any rank's value is not that of rank 0. */
static int compare_setting(int position, ompi_communicator_t *comm)
{
    setting_t own = setting_at(position);
    bool is_first = 0 == ompi_comm_rank(comm);
    value_text_t first = is_first ? own.value : (value_text_t){{0}};
    uint64_t first_number = is_first ? own.number : 0;
    int error = bine_exchange_maxima(&first_number, 1, comm);
    uint64_t claim = bine_exchange_claim(first_number != own.number, comm);
    if (OMPI_SUCCESS == error) {
        error = bine_exchange_maxima(&claim, 1, comm);
    }
    if (OMPI_SUCCESS != error || 0 == claim) {
        return error;
    }

    bine_exchange_maxima(first.words, BINE_MAX_EXCHANGED_WORDS, comm);
    bine_note_mistake("different-settings", own.name, first.text, ompi_comm_rank(comm),
                      own.value.text);
    mca_coll_bine_stop_together(bine_exchange_claim(true, comm) == claim, comm);
    return OMPI_ERROR;
}

int mca_coll_bine_stop_for_settings(ompi_communicator_t *comm)
{
    uint64_t count = FIRST_VARIABLE + (uint64_t) index_count;
    int error = bine_exchange_maxima(&count, 1, comm);
    for (int position = 0; position < (int) count && OMPI_SUCCESS == error; ++position) {
        error = compare_setting(position, comm);
    }
    return OMPI_SUCCESS == error ? OMPI_ERROR : error;
}
