/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Makes a collective call in any of its forms. */

#ifndef TESTS_CASE_FORMS_H
#define TESTS_CASE_FORMS_H

#include "mpi/case/case.h"

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
#    include <mpi-ext.h>
#    define INIT(name) MPIX_##name##_init
#else
#    define INIT(name) MPI_##name##_init
#endif

/* Calls the function of a form, given the blocking one's arguments. */
#define CALL_FORM(form, request, name, nonblocking_name, ...)                                      \
    (FORM_BLOCKING == (form)      ? MPI_##name(__VA_ARGS__)                                        \
     : FORM_NONBLOCKING == (form) ? MPI_##nonblocking_name(__VA_ARGS__, request)                   \
                                  : INIT(name)(__VA_ARGS__, MPI_INFO_NULL, request))

#endif
