/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Checks that the loaded Open MPI is the one that bine was built for. Until that is known, its
 * structures may differ from the headers, so nothing here may rely on them.
 */

#include "open_mpi/workarounds/workarounds.h"

#include "coll_bine.h"
#include "open_mpi/workarounds/layout.h"

#include <stdlib.h>
#include <string.h>

/* The release is taken from the installation, as a git tag may call itself a release candidate. */
#define BUILT_RELEASE "Open MPI v" BINE_OMPI_RELEASE

static bool is_first_process(void)
{
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    if (NULL == rank) {
        rank = getenv("PMIX_RANK");
    }
    return NULL == rank || 0 == strcmp(rank, "0");
}

static mca_coll_bine_fit_t compare(bool reports)
{
    /* MPI allows this call before MPI_Init. It gives "Open MPI v4.1.4, package: ...". */
    char running[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length;
    PMPI_Get_library_version(running, &length);
    running[strcspn(running, ",")] = '\0';
    bool is_of_series = 0 == strncmp(running, BUILT_RELEASE, strlen("Open MPI v4.1."));
    size_t bytes = 0;
    const bine_structure_t *other = is_of_series ? bine_find_other_layout(&bytes) : NULL;

    if (0 != strcmp(running, BUILT_RELEASE)) {
        if (reports) {
            bine_show_help("other-release", BUILT_RELEASE, running);
        }
    } else if (NULL == other) {
        return MCA_COLL_BINE_FITS;
    } else if (reports) {
        bine_show_help("other-layout", other->name, other->bytes, bytes);
    }
    return is_of_series && (NULL == other || !other->is_basic) ? MCA_COLL_BINE_FITS_BASE
                                                               : MCA_COLL_BINE_FITS_NOTHING;
}

mca_coll_bine_fit_t mca_coll_bine_fit(void)
{
    static bool has_compared;
    mca_coll_bine_fit_t fit = compare(!has_compared && is_first_process());
    has_compared = true;
    return fit;
}
