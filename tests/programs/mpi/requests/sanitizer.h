/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Comes first in every file of a plugin for ThreadSanitizer. A request is completed and waited for
 * in Open MPI's code, which is not instrumented, so this tells of the order that it provides.
 */

#ifndef TESTS_REQUESTS_SANITIZER_H
#define TESTS_REQUESTS_SANITIZER_H

#include "open_mpi/compat.h"

bool sanitizer_is_complete(ompi_request_t *request);
int sanitizer_complete(ompi_request_t *request, bool signals);

#ifdef __SANITIZE_THREAD__
#    undef REQUEST_COMPLETE
#    define REQUEST_COMPLETE(request) sanitizer_is_complete(request)
#    define ompi_request_complete sanitizer_complete

/* Any thread may enable a module, in the progress loop, before MPI_Comm_dup returns. */
#    include <sanitizer/tsan_interface.h>
#    undef BINE_INSTALL
#    if OMPI_MAJOR_VERSION < 6
#        define MCA_COLL_INSTALL_API(...)
#    endif
#    define BINE_INSTALL(comm, module, name, function)                                             \
        if (NULL != ((module)->coll_##name = (function))) {                                        \
            MCA_COLL_INSTALL_API(comm, name, (module)->coll_##name, module, "bine");               \
        }                                                                                          \
        __tsan_release(comm)
#endif

#endif
