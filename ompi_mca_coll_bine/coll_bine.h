/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* coll/bine as Open MPI sees it. docs/architecture.md is the guide to the code. */

#ifndef MCA_COLL_BINE_H
#define MCA_COLL_BINE_H

#include "engine/host.h"
#include "engine/settings.h"

BEGIN_C_DECLS

OMPI_DECLSPEC extern mca_coll_base_component_t mca_coll_bine_component;

/* Registers the MPI_T performance variables. */
void mca_coll_bine_register_counters(void);

/* In MPI_Init: prints what `bine doctor` shows, if that was asked for. */
void mca_coll_bine_diagnose(void);

END_C_DECLS

#endif
