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

/* Registers the MCA parameters, whose values go to bine_settings. */
int mca_coll_bine_register_parameters(void);

/* Registers the MPI_T performance variables. */
void mca_coll_bine_register_counters(void);

/* In MPI_Init: prints what `bine doctor` shows, if that was asked for. */
void mca_coll_bine_diagnose(void);

/* Whether this rank has found a mistake in its settings; see bine_note_mistake(). */
bool mca_coll_bine_has_mistake(void);

/* Collective. Ends the job, after the rank with `is_reporter` has printed its mistake. */
void mca_coll_bine_stop_together(bool is_reporter, ompi_communicator_t *comm);

END_C_DECLS

#endif
