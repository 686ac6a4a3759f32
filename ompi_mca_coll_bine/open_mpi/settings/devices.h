/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Whether a program may pass device memory. UCX recognises it by itself, so stock collectives move
 * it even where Open MPI knows of no accelerator.
 */

#ifndef BINE_OPEN_MPI_SETTINGS_DEVICES_H
#define BINE_OPEN_MPI_SETTINGS_DEVICES_H

#include <stdbool.h>

void mca_coll_bine_find_devices(void);

/* Whether bine could not recognise such memory. Ranks may differ. */
bool mca_coll_bine_has_hidden_devices(void);

#endif
