/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What this process's tuners have learnt: in the report, and as rules for the next run. */

#ifndef BINE_ENGINE_CALLS_FINDINGS_H
#define BINE_ENGINE_CALLS_FINDINGS_H

#include "core/select/tuner.h"

#include <stdio.h>

/* Called in MPI_Init, where it reports a coll_bine_save_rules file that cannot be written. */
void bine_findings_open(void);

/* Records a finding, which replaces any earlier one for the same kind of call. */
void bine_findings_note(const bine_finding_t *finding);

void bine_findings_report(FILE *stream);

/* Saves the findings as rules if the settings ask for it, and frees them. */
void bine_findings_close(void);

#endif
