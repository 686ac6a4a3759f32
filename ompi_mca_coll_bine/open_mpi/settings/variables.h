/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Registers MCA variables that are parsed strictly. Open MPI takes "abc" for the number 0, so a
 * mistake would silently change what runs. Here it is noted, and the first exchange stops the job.
 */

#ifndef BINE_OPEN_MPI_SETTINGS_VARIABLES_H
#define BINE_OPEN_MPI_SETTINGS_VARIABLES_H

#include "coll_bine.h"
#include "core/site/complaint.h"

typedef struct mca_coll_bine_variable_t {
    const char *name; /* after "coll_bine_" */
    const char *help;
    mca_base_var_info_lvl_t level;
    mca_base_var_scope_t scope; /* ranks must agree on the value, unless this is local */
    bool is_settable;           /* through MPI_T */
} mca_coll_bine_variable_t;

void mca_coll_bine_register_int(mca_coll_bine_variable_t variable, int *value);
void mca_coll_bine_register_level(mca_coll_bine_variable_t variable, int highest, int *value);
void mca_coll_bine_register_count(mca_coll_bine_variable_t variable, size_t *value);
void mca_coll_bine_register_bool(mca_coll_bine_variable_t variable, bool *value);
void mca_coll_bine_register_size(mca_coll_bine_variable_t variable, size_t *value);
void mca_coll_bine_register_duration(mca_coll_bine_variable_t variable, bine_duration_t *value);
/* `is_valid` may be NULL. It does not see an empty text. */
void mca_coll_bine_register_text(mca_coll_bine_variable_t variable,
                                 bool (*is_valid)(const char *, bine_complaint_t *), char **value);
void mca_coll_bine_register_radix(mca_coll_bine_variable_t variable, int *value);
void mca_coll_bine_register_algorithm(mca_coll_bine_variable_t variable,
                                      bine_collective_t collective, int *value);
void mca_coll_bine_register_rules(mca_coll_bine_variable_t variable, bine_collective_t collective,
                                  char **text, bine_rules_t *rules);

/* Open MPI drops a setting without a word if its name has bine's prefix but is misspelt. */
void mca_coll_bine_warn_of_unknown_names(void);

/*
 * Where any component's variable is stored, or NULL if that component is not loaded. `is_set`,
 * which may be NULL, tells a setting from a default.
 */
const void *mca_coll_bine_value_of(const char *full_name, bool *is_set);

#endif
