/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The watchdog, which says whom a collective waits for. It runs in the host's progress loop, so a
 * rank answers from inside any MPI call, and needs no thread or socket.
 *
 * Under the check it also runs unasked, and then speaks only of a deadlock that is certain: two
 * ranks that wait for each other in the checks of different communicators.
 */

#ifndef BINE_DIAGNOSIS_WATCHDOG_WATCHDOG_H
#define BINE_DIAGNOSIS_WATCHDOG_WATCHDOG_H

#include "diagnosis/observed.h"

/* False if out of memory. */
bool bine_watchdog_open(bine_observed_t *world);

/* From now on, this rank makes no more collective calls. It still answers. */
void bine_watchdog_note_finalize(void);

void bine_watchdog_close(void);

#endif
