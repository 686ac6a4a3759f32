/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/settings/variables.h"

#include "common/host.h"
#include "common/settings/values.h"
#include "core/algorithms/registry.h"
#include "core/select/parse.h"
#include "opal/util/argv.h"
#include "opal/util/keyval_parse.h"
#include "open_mpi/workarounds/workarounds.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define PREFIX "coll_bine_"

/* An enumeration, because that is the only range that MPI_T enforces. */
static mca_base_var_enum_t *radices_of(const bine_parameter_t *parameter)
{
    mca_base_var_enum_value_t values[BINE_MAX_RADIX + 1] = {{0}};
    char names[BINE_MAX_RADIX][sizeof("-2147483648")];
    for (int i = 0; i < BINE_MAX_RADIX; ++i) {
        values[i] = (mca_base_var_enum_value_t){0 == i ? 0 : i + 1, names[i]};
        snprintf(names[i], sizeof(names[i]), "%d", values[i].value);
    }
    return mca_coll_bine_unparsed_enum(parameter->name, values);
}

static mca_base_var_enum_t *algorithms_of(const bine_parameter_t *parameter)
{
    mca_base_var_enum_value_t values[BINE_NUMBER_LIMIT + 1] = {{BINE_AUTO, "auto"},
                                                               {BINE_FALLBACK, "fallback"}};
    int count = 2;
    for (const bine_algorithm_t *algorithm = bine_algorithm_next(parameter->collective, NULL);
         NULL != algorithm; algorithm = bine_algorithm_next(parameter->collective, algorithm)) {
        values[count++] = (mca_base_var_enum_value_t){algorithm->number, algorithm->name};
    }
    return mca_coll_bine_unparsed_enum(parameter->name, values);
}

const char *bine_host_register(const bine_parameter_t *parameter)
{
    mca_base_var_type_t type = bine_parameter_is_text(parameter)        ? MCA_BASE_VAR_TYPE_STRING
                               : bine_parameter_is_size(parameter)      ? MCA_BASE_VAR_TYPE_SIZE_T
                               : BINE_FLAG_PARAMETER == parameter->kind ? MCA_BASE_VAR_TYPE_BOOL
                                                                        : MCA_BASE_VAR_TYPE_INT;
    mca_base_var_scope_t scope = parameter->is_local      ? MCA_BASE_VAR_SCOPE_LOCAL
                                 : parameter->is_settable ? MCA_BASE_VAR_SCOPE_ALL_EQ
                                                          : MCA_BASE_VAR_SCOPE_READONLY;
    mca_base_var_enum_t *values = BINE_RADIX_PARAMETER == parameter->kind ? radices_of(parameter)
                                  : BINE_ALGORITHM_PARAMETER == parameter->kind
                                      ? algorithms_of(parameter)
                                      : NULL;
    bool is_integer = BINE_INTEGER_PARAMETER == parameter->kind;
    int initial = is_integer ? *(int *) parameter->storage : 0;
    int index = mca_base_component_var_register(
        &mca_coll_bine_component.collm_version, parameter->name, parameter->help, type, values, 0,
        parameter->is_settable ? MCA_BASE_VAR_FLAG_SETTABLE : 0,
        (mca_base_var_info_lvl_t) (OPAL_INFO_LVL_1 + parameter->level - 1), scope,
        parameter->storage);
    if (NULL != values) {
        OBJ_RELEASE(values);
    }

    const char *text =
        mca_coll_bine_typed_value(bine_setting_name(BINE_HOST_SYNTAX, parameter->name, "").text);
    /* Open MPI reads a flag strictly itself, and fails the registration. */
    if (index < 0) {
        bine_note_bad_value(parameter->name, NULL == text ? "" : text,
                            "a value of the type that ompi_info shows");
    }
    /* A misread priority must not turn off the component that reports it. */
    if (is_integer && NULL != text) {
        *(int *) parameter->storage = initial;
    }
    return BINE_RULES_PARAMETER == parameter->kind ? *(char **) parameter->storage : text;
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
