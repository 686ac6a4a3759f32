/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds a host's switches in the topology.conf beside slurm.conf, if slurm.conf has a line such as
 *
 *   TopologyPlugin=topology/tree
 */

#ifndef BINE_CORE_SITE_SLURM_CONF_H
#define BINE_CORE_SITE_SLURM_CONF_H

#include "core/site/complaint.h"

#include <stddef.h>

/*
 * Takes the path of slurm.conf, and writes the switches in the form that bine_group_from_switches()
 * reads, or "" if Slurm uses no topology. False if the files cannot be read or do not list the
 * host, or if Slurm uses a topology.yaml.
 */
bool bine_slurm_conf_switches(const char *slurm_conf, const char *host, char *switches,
                              size_t bytes, bine_complaint_t *complaint);

#endif
