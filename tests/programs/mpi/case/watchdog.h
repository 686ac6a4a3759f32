/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Names the running case if it fails, crashes or hangs, since a job holds thousands. */

#ifndef TESTS_CASE_WATCHDOG_H
#define TESTS_CASE_WATCHDOG_H

/* After MPI_Init, which installs the handlers that print a backtrace. */
void watchdog_install(void);

/* The description must last until watchdog_rest(). */
void watchdog_watch(const char *description);

/* For a case that takes milliseconds, and is likely to hang. It formats the description. */
__attribute__((format(printf, 1, 2))) void watchdog_watch_briefly(const char *format, ...);

void watchdog_rest(void);

#endif
