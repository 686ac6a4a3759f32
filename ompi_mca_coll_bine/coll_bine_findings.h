/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* What this process's tuners have learnt: in the report, and as rules for the next run. */

#ifndef MCA_COLL_BINE_FINDINGS_H
#define MCA_COLL_BINE_FINDINGS_H

#include "select/tuner.h"

#include <stdio.h>

/* In MPI_Init. A file of coll_bine_save_rules that cannot be written is a mistake in the settings.
 */
void mca_coll_bine_open_findings(void);

/* It replaces any earlier one for such calls. */
void mca_coll_bine_note_finding(const bine_finding_t *finding);

void mca_coll_bine_report_findings(FILE *stream);

/* Saves them, if that is asked for. */
void mca_coll_bine_close_findings(void);

#endif
