/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The report: how many calls and bytes each algorithm has served, and what tuning has learnt. */

#ifndef BINE_DIAGNOSIS_REPORT_H
#define BINE_DIAGNOSIS_REPORT_H

#include <stdio.h>

/* Prints the report, if the settings ask for it. The host adds lines of its own in `add_notes`. */
void bine_report(void (*add_notes)(FILE *stream));

#endif
