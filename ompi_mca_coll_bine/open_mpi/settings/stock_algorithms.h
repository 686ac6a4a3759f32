/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Finds algorithms that the user has forced on coll/tuned (blocking calls) or coll/libnbc (the
 * other forms). `auto` then hands those calls over. tuned's rules file is only reported.
 */

#ifndef BINE_OPEN_MPI_SETTINGS_STOCK_ALGORITHMS_H
#define BINE_OPEN_MPI_SETTINGS_STOCK_ALGORITHMS_H

#include "core/select/constraints.h"

#include <stdio.h>

typedef struct mca_coll_bine_stock_algorithm_t {
    int number; /* 0 if none is forced */
    char parameter[64];
    bine_constraint_t constraint; /* why a call that no rule of bine claims is handed over */
    char reason[80];
} mca_coll_bine_stock_algorithm_t;

extern mca_coll_bine_stock_algorithm_t mca_coll_bine_stock_algorithms[BINE_COLLECTIVE_COUNT]
                                                                     [BINE_FORM_COUNT];

void mca_coll_bine_read_stock_algorithms(void);
/* The path of the rules file that tuned follows, or "". */
const char *mca_coll_bine_tuned_rules_file(void);
void mca_coll_bine_report_tuned_rules(FILE *stream);

#endif
