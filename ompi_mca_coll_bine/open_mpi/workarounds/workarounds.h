/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Where bine alters or bypasses Open MPI's framework, and why. */

#ifndef BINE_OPEN_MPI_WORKAROUNDS_WORKAROUNDS_H
#define BINE_OPEN_MPI_WORKAROUNDS_WORKAROUNDS_H

#include "open_mpi/compat.h"

#include <stdarg.h>

/*
 * "--mca coll bine,tuned" drops the components that serve intercommunicators and more, and MPI_Init
 * would fail without them. This adds them to the framework's list.
 */
void mca_coll_bine_add_required_components(void);

/*
 * Open MPI reads "abc" as the number 0, and only a private header leads to what was typed. This
 * gives that text, or NULL if the variable is not set or is empty.
 */
const char *mca_coll_bine_typed_value(const char *full_name);

/*
 * An enumeration that ompi_info and MPI_T show and enforce, but whose text the caller must parse.
 * Open MPI's parser has no aliases, and complains on every rank, even in a job that turns bine off.
 */
mca_base_var_enum_t *mca_coll_bine_unparsed_enum(const char *name,
                                                 const mca_base_var_enum_value_t *values);

/*
 * Open MPI reads only the settings of registered variables. Where btl/vader is not loaded, this
 * registers its switch for a moment.
 */
bool mca_coll_bine_unloaded_vader_allows_cma(void);
#define BINE_VADER_CMA 1

/*
 * Under pml/cm, a blocking send and a loop of probes run only the MTL's own progress, so bine's
 * operations would stand still while a peer waits for them. The first function puts calls into the
 * PML's table that run opal_progress() too, and the second takes them out. The third is false if
 * Open MPI was configured to call cm directly, past that table.
 */
void mca_coll_bine_add_progress_to_cm(void);
void mca_coll_bine_restore_cm(void);
bool mca_coll_bine_pml_makes_progress(void);

/*
 * Hands a blocking call to the module underneath, and returns its result. If 4.1's han cannot serve
 * a call, it replaces itself in the communicator's table and calls that again, which would lead
 * back to bine. So bine's entry in the table is swapped with `underneath` during the call.
 */
#define MCA_COLL_BINE_CALL_UNDERNEATH(comm, name, underneath, ...)                                 \
    MCA_COLL_BINE_SWAP_WITH_TABLE((comm)->c_coll, name, underneath);                               \
    int error = (comm)->c_coll->coll_##name(__VA_ARGS__, (comm)->c_coll->coll_##name##_module);    \
    MCA_COLL_BINE_SWAP_WITH_TABLE((comm)->c_coll, name, underneath);                               \
    return error

#define MCA_COLL_BINE_SWAP_WITH_TABLE(table, name, entry)                                          \
    do {                                                                                           \
        __typeof__(entry) other = (entry);                                                         \
        (entry).function = (table)->coll_##name;                                                   \
        (entry).module = (table)->coll_##name##_module;                                            \
        (table)->coll_##name = other.function;                                                     \
        (table)->coll_##name##_module = other.module;                                              \
    } while (0)

/* One more workaround is in observed_requests.h: diagnosis wraps Open MPI's waits and tests. */

/* The rest is for a plugin that is built outside Open MPI's tree. */

typedef enum mca_coll_bine_fit_t {
    MCA_COLL_BINE_FITS_NOTHING,
    MCA_COLL_BINE_FITS_BASE, /* the MCA base alone, which is stable within a series such as 4.1 */
    MCA_COLL_BINE_FITS
} mca_coll_bine_fit_t;

/*
 * Open MPI's structures change with its release and its options, and it does not tell components.
 * So bine runs only under what it was built for. This warns once.
 */
#if BINE_IN_OPEN_MPI
#    define mca_coll_bine_fit() MCA_COLL_BINE_FITS
#else
mca_coll_bine_fit_t mca_coll_bine_fit(void);
#endif

#endif
