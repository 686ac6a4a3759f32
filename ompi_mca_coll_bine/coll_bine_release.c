/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Open MPI changes its internal structures between releases without telling components, so bine
 * runs only under the release that it was built for. Nothing here may touch those structures.
 */

#include "coll_bine.h"

#include <stdlib.h>
#include <string.h>

#define TEXT(number) #number
#define NUMBER(macro) TEXT(macro)
#define BUILT_SERIES "Open MPI v" NUMBER(OMPI_MAJOR_VERSION) "." NUMBER(OMPI_MINOR_VERSION) "."
#define BUILT_RELEASE                                                                              \
    BUILT_SERIES NUMBER(OMPI_RELEASE_VERSION)                                                      \
    OMPI_GREEK_VERSION

static bool is_first_process(void)
{
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    if (NULL == rank) {
        rank = getenv("PMIX_RANK");
    }
    return NULL == rank || 0 == strcmp(rank, "0");
}

mca_coll_bine_release_t mca_coll_bine_check_release(void)
{
    static bool was_said;

    /* MPI allows this call before MPI_Init. It gives "Open MPI v4.1.4, package: ...". */
    char running[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length;
    PMPI_Get_library_version(running, &length);
    running[strcspn(running, ",")] = '\0';
    if (0 == strcmp(running, BUILT_RELEASE)) {
        return MCA_COLL_BINE_SAME_RELEASE;
    }

    if (!was_said && is_first_process()) {
        mca_coll_bine_show_help("other-release", BUILT_RELEASE, running);
    }
    was_said = true;
    return 0 == strncmp(running, BUILT_SERIES, strlen(BUILT_SERIES)) ? MCA_COLL_BINE_OTHER_RELEASE
                                                                     : MCA_COLL_BINE_OTHER_SERIES;
}
