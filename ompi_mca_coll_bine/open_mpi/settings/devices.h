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

/* Whether UCX may accept device memory that bine cannot recognise. Ranks may differ in this. */
bool mca_coll_bine_has_hidden_devices(void);

#endif
