/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What this process's tuners have learnt: in the report, and as rules for the next run. */

#ifndef BINE_ENGINE_CALLS_FINDINGS_H
#define BINE_ENGINE_CALLS_FINDINGS_H

#include "core/select/tuner.h"

#include <stdio.h>

/* In MPI_Init. A file of coll_bine_save_rules that cannot be written is a mistake in the settings.
 */
void bine_findings_open(void);

/* It replaces any earlier one for such calls. */
void bine_findings_note(const bine_finding_t *finding);

void bine_findings_report(FILE *stream);

/* Saves them, if that is asked for. */
void bine_findings_close(void);

#endif
