/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Steps that both hosts take when they start and end. */

#ifndef BINE_COMMON_LIFETIME_H
#define BINE_COMMON_LIFETIME_H

#include <stdbool.h>

/* Says once why not, if it cannot. */
void bine_start_progress_thread(bool has_thread_level);

/* Frees what the engine has cached, after the last request has been freed. The counters stay. */
void bine_engine_close(void);

#endif
