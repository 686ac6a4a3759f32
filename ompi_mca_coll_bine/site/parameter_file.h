/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The lines of an MCA parameter file that are meant for bine, read more kindly than Open MPI reads
 * them, so that one which Open MPI has passed over can be pointed out.
 */

#ifndef BINE_SITE_PARAMETER_FILE_H
#define BINE_SITE_PARAMETER_FILE_H

#include "site/complaint.h"

#define BINE_PARAMETER_PREFIX "coll_bine_"

typedef struct bine_parameter_line_t {
    int number;
    const char *name; /* as it is written */
    const char *flaw; /* the likeliest reason for Open MPI not to take the line */
} bine_parameter_line_t;

typedef void bine_parameter_visitor_t(const bine_parameter_line_t *line, void *context);

/* Visits each line that gives a value to a name with bine's prefix, in any letter case. */
bool bine_parameter_file_read(const char *path, bine_parameter_visitor_t *visit, void *context,
                              bine_complaint_t *complaint);

#endif
