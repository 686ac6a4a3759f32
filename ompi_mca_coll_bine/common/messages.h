/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Messages to the user, and the paths of output files. engine/host.h declares the rest. */

#ifndef BINE_COMMON_MESSAGES_H
#define BINE_COMMON_MESSAGES_H

#include "common/host.h"
#include "engine/run/counters.h"

/* Whether this rank has found a mistake in its settings; see bine_note_mistake(). */
bool bine_has_mistake(void);

/* Collective. Ends the job, after the rank with `is_reporter` has printed its mistake. */
void bine_stop_together(bool is_reporter, bine_host_comm_t *comm);

/* Says once that a forced algorithm cannot serve the calls of a counter. */
void bine_announce_refusal(const bine_host_comm_t *comm, bine_counter_t *counter);

/* Formats a topic from a copy of help-mpi-coll-bine.txt that is compiled in. */
char *bine_compiled_help(const char *topic, va_list values);

#endif
