/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/settings/variables.h"

#include "core/algorithms/registry.h"
#include "core/select/parse.h"
#include "opal/util/argv.h"
#include "opal/util/keyval_parse.h"
#include "open_mpi/workarounds/workarounds.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define PREFIX "coll_bine_"
#define LONGEST_EXPECTATION 2048

/* Registers a variable, and returns the text that the user gave it, or NULL. */
static const char *register_variable(mca_coll_bine_variable_t variable, mca_base_var_type_t type,
                                     mca_base_var_enum_t *values, void *storage)
{
    int index = mca_base_component_var_register(
        &mca_coll_bine_component.collm_version, variable.name, variable.help, type, values, 0,
        variable.is_settable ? MCA_BASE_VAR_FLAG_SETTABLE : 0, variable.level, variable.scope,
        storage);
    if (NULL != values) {
        OBJ_RELEASE(values);
    }

    char full_name[96];
    snprintf(full_name, sizeof(full_name), PREFIX "%s", variable.name);
    const char *text = mca_coll_bine_typed_value(full_name);
    if (index < 0) {
        bine_note_mistake("bad-parameter", variable.name, NULL == text ? "" : text,
                          "a value of the type that ompi_info shows");
    }
    return text;
}

void mca_coll_bine_register_int(mca_coll_bine_variable_t variable, int *value)
{
    int initial = *value;
    const char *text = register_variable(variable, MCA_BASE_VAR_TYPE_INT, NULL, value);
    if (NULL != text && !bine_parse_int(text, value)) {
        bine_note_mistake("bad-parameter", variable.name, text, "a whole number");
        *value = initial; /* a misread priority must not turn off the component that reports it */
    }
}

void mca_coll_bine_register_level(mca_coll_bine_variable_t variable, int highest, int *value)
{
    const char *text = register_variable(variable, MCA_BASE_VAR_TYPE_INT, NULL, value);
    if (NULL != text && (!bine_parse_int(text, value) || *value < 0 || *value > highest)) {
        char expected[48];
        snprintf(expected, sizeof(expected), "a number from 0 to %d", highest);
        bine_note_mistake("bad-parameter", variable.name, text, expected);
    }
}

void mca_coll_bine_register_count(mca_coll_bine_variable_t variable, size_t *value)
{
    const char *text = register_variable(variable, MCA_BASE_VAR_TYPE_SIZE_T, NULL, value);
    int count = 0;
    if (NULL != text && (!bine_parse_int(text, &count) || count < 0)) {
        bine_note_mistake("bad-parameter", variable.name, text, "a whole number, without a unit");
    }
    *value = NULL == text ? *value : (size_t) count;
}

void mca_coll_bine_register_size(mca_coll_bine_variable_t variable, size_t *value)
{
    const char *text = register_variable(variable, MCA_BASE_VAR_TYPE_SIZE_T, NULL, value);
    if (NULL != text && !bine_parse_bytes(text, value)) {
        bine_note_mistake("bad-parameter", variable.name, text,
                          "a number of bytes, such as 4096, 64k or 1m");
    }
}

void mca_coll_bine_register_duration(mca_coll_bine_variable_t variable, bine_duration_t *value)
{
    *value = (bine_duration_t){.text = "0"};
    const char *text = register_variable(variable, MCA_BASE_VAR_TYPE_STRING, NULL, &value->text);
    /* The program's locale may have a decimal comma. */
    locale_t plain = NULL == text ? (locale_t) 0 : newlocale(LC_ALL_MASK, "C", (locale_t) 0);
    if ((locale_t) 0 == plain) {
        return;
    }
    char *end = NULL;
    double seconds = strtod_l(text, &end, plain);
    freelocale(plain);
    if (end == text || '\0' != end[strspn(end, " \t\r")] || !isfinite(seconds) || seconds < 0) {
        bine_note_mistake("bad-parameter", variable.name, text,
                          "a number of seconds, such as 60 or 0.5");
    } else {
        value->seconds = seconds;
    }
}

void mca_coll_bine_register_text(mca_coll_bine_variable_t variable,
                                 bool (*is_valid)(const char *, bine_complaint_t *), char **value)
{
    const char *text = register_variable(variable, MCA_BASE_VAR_TYPE_STRING, NULL, value);
    bine_complaint_t complaint;
    if (NULL != text && NULL != is_valid && !is_valid(text, &complaint)) {
        bine_note_mistake("bad-parameter", variable.name, text, complaint.text);
    }
}

void mca_coll_bine_register_rules(mca_coll_bine_variable_t variable, bine_collective_t collective,
                                  char **text, bine_rules_t *rules)
{
    register_variable(variable, MCA_BASE_VAR_TYPE_STRING, NULL, text);
    bine_complaint_t cause;
    if (!bine_rules_parse(NULL == *text ? "" : *text, collective, rules, &cause)) {
        char expected[LONGEST_EXPECTATION];
        snprintf(expected, sizeof(expected),
                 "rules such as fallback:ranks=2-8:nodes=1/auto:segment=64k\n  Mistake:   %s",
                 cause.text);
        bine_note_mistake("bad-parameter", variable.name, *text, expected);
    }
}

void mca_coll_bine_register_bool(mca_coll_bine_variable_t variable, bool *value)
{
    /* Open MPI reads these strictly itself, and fails the registration. */
    register_variable(variable, MCA_BASE_VAR_TYPE_BOOL, NULL, value);
}

/* An enumeration, because that is the only range that MPI_T enforces. */
void mca_coll_bine_register_radix(mca_coll_bine_variable_t variable, int *value)
{
    mca_base_var_enum_value_t values[BINE_MAX_RADIX + 1] = {{0}};
    char names[BINE_MAX_RADIX][sizeof("-2147483648")];
    for (int i = 0; i < BINE_MAX_RADIX; ++i) {
        values[i] = (mca_base_var_enum_value_t){0 == i ? 0 : i + 1, names[i]};
        snprintf(names[i], sizeof(names[i]), "%d", values[i].value);
    }

    const char *text = register_variable(variable, MCA_BASE_VAR_TYPE_INT,
                                         mca_coll_bine_unparsed_enum(variable.name, values), value);
    if (NULL != text
        && (!bine_parse_int(text, value) || *value < 0 || 1 == *value || *value > BINE_MAX_RADIX)) {
        char expected[64];
        snprintf(expected, sizeof(expected), "0, or a number from 2 to %d", BINE_MAX_RADIX);
        bine_note_mistake("bad-parameter", variable.name, text, expected);
    }
}

void mca_coll_bine_register_algorithm(mca_coll_bine_variable_t variable,
                                      bine_collective_t collective, int *value)
{
    mca_base_var_enum_value_t values[BINE_NUMBER_LIMIT + 1] = {{BINE_AUTO, "auto"},
                                                               {BINE_FALLBACK, "fallback"}};
    char names[LONGEST_EXPECTATION] = "one of auto, fallback";
    int count = 2;
    for (const bine_algorithm_t *algorithm = bine_algorithm_next(collective, NULL);
         NULL != algorithm; algorithm = bine_algorithm_next(collective, algorithm)) {
        values[count++] = (mca_base_var_enum_value_t){algorithm->number, algorithm->name};
        size_t used = strlen(names);
        snprintf(names + used, sizeof(names) - used, ", %s", algorithm->name);
    }

    const char *text = register_variable(variable, MCA_BASE_VAR_TYPE_INT,
                                         mca_coll_bine_unparsed_enum(variable.name, values), value);
    if (NULL != text && !bine_parse_algorithm(text, collective, value)) {
        bine_note_mistake("bad-parameter", variable.name, text, names);
    }
}

const void *mca_coll_bine_value_of(const char *full_name, bool *is_set)
{
    const void *storage = NULL;
    mca_base_var_source_t source = MCA_BASE_VAR_SOURCE_DEFAULT;
    int index;
    if (OPAL_SUCCESS == mca_base_var_find_by_name(full_name, &index)) {
        mca_base_var_get_value(index, (const void *) &storage, &source, NULL);
    }
    if (NULL != is_set) {
        *is_set = MCA_BASE_VAR_SOURCE_DEFAULT != source;
    }
    return storage;
}

static void check_setting(const char *name, const char *value)
{
    (void) value;
    if (0 == strncasecmp(name, PREFIX, strlen(PREFIX))
        && NULL == mca_coll_bine_value_of(name, NULL)) {
        bine_show_help("unknown-parameter", name);
    }
}

/* Checks the files that a variable lists. They are read again, as Open MPI's copy is private. */
static void check_files_in(const char *variable)
{
    const char *const *list = mca_coll_bine_value_of(variable, NULL);
    char **paths = NULL == list || NULL == *list ? NULL : opal_argv_split(*list, ',');
    for (char **path = paths; NULL != path && NULL != *path; ++path) {
        opal_util_keyval_parse(*path, check_setting);
    }
    opal_argv_free(paths);
}

void mca_coll_bine_warn_of_unknown_names(void)
{
    for (char **setting = environ; NULL != *setting; ++setting) {
        if (0 == strncasecmp(*setting, OPAL_MCA_PREFIX, strlen(OPAL_MCA_PREFIX))) {
            const char *start = *setting + strlen(OPAL_MCA_PREFIX);
            char name[96];
            snprintf(name, sizeof(name), "%.*s", (int) strcspn(start, "="), start);
            check_setting(name, NULL);
        }
    }
    check_files_in("mca_base_param_files");
    check_files_in("mca_base_envar_file_prefix"); /* mpirun's --tune */
}
