/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A host's switches, from the files that Slurm itself reads. */

#ifndef BINE_CORE_SITE_SLURM_CONF_H
#define BINE_CORE_SITE_SLURM_CONF_H

#include "core/site/complaint.h"

#include <stddef.h>

/*
 * Takes the path of slurm.conf, and writes the switches as bine_group_from_switches() takes them:
 * none, if Slurm uses no topology. False if the files do not tell.
 */
bool bine_slurm_conf_switches(const char *slurm_conf, const char *host, char *switches,
                              size_t bytes, bine_complaint_t *complaint);

#endif
