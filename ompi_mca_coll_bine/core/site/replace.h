/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Replaces a file in one step, so that it is either the old one or the new one, whole. */

#ifndef BINE_CORE_SITE_REPLACE_H
#define BINE_CORE_SITE_REPLACE_H

#include "core/site/complaint.h"

/* The first changes nothing, and comes before long work. */
bool bine_can_replace(const char *path, bine_complaint_t *complaint);
bool bine_replace(const char *path, const char *text, bine_complaint_t *complaint);

#endif
