/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/settings/priorities.h"

#include "common/messages.h"
#include "core/algorithms/registry.h"
#include "open_mpi/settings/variables.h"

#include <stdlib.h>
#include <string.h>

#define MAX_COMPONENTS 32
#define NAME_BYTES (MCA_BASE_MAX_COMPONENT_NAME_LEN + 1)

static char higher_components[MAX_COMPONENTS * NAME_BYTES];

/* A function is one form of a collective. */
#define FUNCTION_COUNT (BINE_COLLECTIVE_COUNT * BINE_FORM_COUNT)

/* The component that serves each function of MPI_COMM_WORLD instead of bine, or "". */
static char winners[FUNCTION_COUNT][NAME_BYTES];

/* The first four components below pass calls on. inter and self serve no ordinary communicator. */
static bool takes_calls(const char *component)
{
    static const char *const harmless[] = {"accelerator", "cuda",  "monitoring",
                                           "sync",        "inter", "self"};
    for (size_t i = 0; i < sizeof(harmless) / sizeof(harmless[0]); ++i) {
        if (0 == strcmp(component, harmless[i])) {
            return false;
        }
    }
    return 0 != strcmp(component, "bine");
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *) left, *(const char *const *) right);
}

void mca_coll_bine_read_priorities(void)
{
    const char *names[MAX_COMPONENTS];
    size_t count = 0;
    mca_base_component_list_item_t *item;
    OPAL_LIST_FOREACH (item, &ompi_coll_base_framework.framework_components,
                       mca_base_component_list_item_t) {
        const char *name = item->cli_component->mca_component_name;
        char variable[NAME_BYTES + sizeof("coll__priority")];
        snprintf(variable, sizeof(variable), "coll_%s_priority", name);
        const int *priority = mca_coll_bine_value_of(variable, NULL);
        if (NULL != priority && *priority >= bine_settings.priority && takes_calls(name)
            && count < MAX_COMPONENTS) {
            names[count++] = name;
        }
    }

    /* The list is in the order of a directory, which differs between hosts. */
    qsort(names, count, sizeof(names[0]), compare_names);
    higher_components[0] = '\0';
    for (size_t i = 0, used = 0; i < count; ++i) {
        used += (size_t) snprintf(higher_components + used, sizeof(higher_components) - used,
                                  "%s%s", 0 == i ? "" : ",", names[i]);
    }
    memset(winners, 0, sizeof(winners));
}

const char *mca_coll_bine_higher_components(void)
{
    return higher_components;
}

static const char *name_of(int function)
{
    return bine_form_name((bine_collective_t) (function / BINE_FORM_COUNT),
                          (bine_form_t) (function % BINE_FORM_COUNT));
}

static void note_winner(int collective, int form, bool is_offered, const char *component)
{
    if (is_offered) {
        snprintf(winners[collective * BINE_FORM_COUNT + form], NAME_BYTES, "%s", component);
    }
}

static bool names_an_algorithm(bine_collective_t collective)
{
    const bine_collective_settings_t *choice = &bine_settings.collectives[collective];
    for (int i = 0; BINE_AUTO == choice->algorithm && i < choice->rules->count; ++i) {
        if (NULL != bine_algorithm_by_number(collective, choice->rules->rules[i].algorithm)) {
            return true;
        }
    }
    return NULL != bine_algorithm_by_number(collective, choice->algorithm);
}

/* In 6.0 a module need not fill in its own fields. */
#define NOTE_WINNER(collective, form, field)                                                       \
    note_winner(collective, form,                                                                  \
                NULL != enabled->ac_module->field                                                  \
                    || world->c_coll->field##_module == enabled->ac_module,                        \
                enabled->ac_component_name);
#define NOTE_WINNERS(constant, name, traits)                                                       \
    NOTE_WINNER(BINE_##constant, BINE_BLOCKING, coll_##name)                                       \
    NOTE_WINNER(BINE_##constant, BINE_NONBLOCKING, coll_i##name)                                   \
    NOTE_WINNER(BINE_##constant, BINE_PERSISTENT, coll_##name##_init)

void mca_coll_bine_check_outranking(ompi_communicator_t *world)
{
    /* Priorities are not enough to go by: a component may decline, as han does on one node. */
    bool is_above_bine = false;
    mca_coll_base_avail_coll_t *enabled;
    OPAL_LIST_FOREACH (enabled, world->c_coll->module_list, mca_coll_base_avail_coll_t) {
        if (is_above_bine && takes_calls(enabled->ac_component_name)) {
            BINE_COLLECTIVES(NOTE_WINNERS)
        }
        is_above_bine |= 0 == strcmp(enabled->ac_component_name, "bine");
    }

    /* The ranks have compared their settings by now, so all find the same. */
    for (int i = 0; i < FUNCTION_COUNT && bine_settings.strict; ++i) {
        if ('\0' != winners[i][0]
            && names_an_algorithm((bine_collective_t) (i / BINE_FORM_COUNT))) {
            bine_note_mistake("outranked-strict", name_of(i), winners[i], winners[i]);
            bine_stop_together(0 == ompi_comm_rank(world), world);
        }
    }
}

const char *mca_coll_bine_outranker(bine_collective_t collective, bine_form_t form)
{
    const char *winner = winners[collective * BINE_FORM_COUNT + form];
    return '\0' == winner[0] ? NULL : winner;
}

static bool is_first_win(int function)
{
    for (int earlier = 0; earlier < function; ++earlier) {
        if (0 == strcmp(winners[earlier], winners[function])) {
            return false;
        }
    }
    return '\0' != winners[function][0];
}

void mca_coll_bine_report_outranking(FILE *stream)
{
    for (int first = 0; first < FUNCTION_COUNT; ++first) {
        if (!is_first_win(first)) {
            continue;
        }
        fprintf(stream, "[bine] note: coll/%s outranks bine in MPI_COMM_WORLD for", winners[first]);
        for (int i = first; i < FUNCTION_COUNT; ++i) {
            if (0 == strcmp(winners[i], winners[first])) {
                fprintf(stream, " %s", name_of(i));
            }
        }
        fputc('\n', stream);
    }
}
