/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Makes MCA variables of the parameters, and reads those of other components. */

#ifndef BINE_OPEN_MPI_SETTINGS_VARIABLES_H
#define BINE_OPEN_MPI_SETTINGS_VARIABLES_H

#include "coll_bine.h"

/* Open MPI drops a setting without a word if its name has bine's prefix but is misspelt. */
void mca_coll_bine_warn_of_unknown_names(void);

/*
 * Where any component's variable is stored, or NULL if that component is not loaded. `is_set`,
 * which may be NULL, tells a setting from a default.
 */
const void *mca_coll_bine_value_of(const char *full_name, bool *is_set);

#endif
