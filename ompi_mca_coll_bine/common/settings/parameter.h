/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* A row of the table of parameters, from which each host makes its own kind of setting. */

#ifndef BINE_COMMON_SETTINGS_PARAMETER_H
#define BINE_COMMON_SETTINGS_PARAMETER_H

#include "core/plan/collective.h"
#include "core/site/complaint.h"

#include <stddef.h>

/* Each kind is stored as the type on its right. */
typedef enum bine_parameter_kind_t {
    BINE_FLAG_PARAMETER,      /* bool */
    BINE_INTEGER_PARAMETER,   /* int */
    BINE_LEVEL_PARAMETER,     /* int, from 0 to BINE_HIGHEST_LEVEL */
    BINE_RADIX_PARAMETER,     /* int */
    BINE_ALGORITHM_PARAMETER, /* int */
    BINE_COUNT_PARAMETER,     /* size_t */
    BINE_SIZE_PARAMETER,      /* size_t, which the user may give with a unit */
    BINE_TEXT_PARAMETER,      /* char * */
    BINE_DURATION_PARAMETER,  /* bine_duration_t, which begins with its text */
    BINE_RULES_PARAMETER      /* char * */
} bine_parameter_kind_t;

#define BINE_HIGHEST_LEVEL 2

typedef struct bine_parameter_t {
    char name[48];    /* without a prefix */
    const char *help; /* valid only while the parameter is being registered */
    int level;        /* as in MPI_T: from 1, for every user, to 9 */
    bool is_local;    /* it changes no message, so ranks may have different values */
    bool is_settable; /* through MPI_T */
    bine_parameter_kind_t kind;
    void *storage;
    bine_collective_t collective; /* of an algorithm or of rules */
    /* For a text: says what is wrong with one that is not empty. May be NULL. */
    bool (*is_valid)(const char *text, bine_complaint_t *complaint);
} bine_parameter_t;

static inline bool bine_parameter_is_text(const bine_parameter_t *parameter)
{
    return parameter->kind >= BINE_TEXT_PARAMETER;
}

/* The value of such a parameter, which is "" if it has not been set. */
static inline const char *bine_parameter_text(const bine_parameter_t *parameter)
{
    const char *text = *(char **) parameter->storage;
    return NULL == text ? "" : text;
}

static inline bool bine_parameter_is_size(const bine_parameter_t *parameter)
{
    return BINE_COUNT_PARAMETER == parameter->kind || BINE_SIZE_PARAMETER == parameter->kind;
}

#endif
