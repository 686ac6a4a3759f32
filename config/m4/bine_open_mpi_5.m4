dnl Copyright (c) 2026      The coll/bine authors.  All rights reserved.
dnl SPDX-License-Identifier: BSD-3-Clause

dnl BINE_SETUP_OPEN_MPI_5: add to OMPI_CPPFLAGS what the internal headers of Open MPI 5 include but
dnl do not bring, and set PMIX_COMPONENT_DIR, which stays empty for other versions.
AC_DEFUN([BINE_SETUP_OPEN_MPI_5], [
    AC_ARG_WITH([ompi-threads],
        [AS_HELP_STRING([--with-ompi-threads=DIR],
            [take the threads headers that Open MPI 5 does not install from its source in DIR,
             which need not be configured])])
    AC_SUBST([PMIX_COMPONENT_DIR])
    AS_CASE([$bine_ompi_version], [5.*], [
        _BINE_FIND_PMIX
        _BINE_FIND_THREADS_HEADERS])
])

dnl An Open MPI with a PMIx of its own has that one's headers beside mpi.h.
AC_DEFUN([_BINE_FIND_PMIX], [
    AC_MSG_CHECKING([for an external PMIx])
    AS_IF([_BINE_CAN_INCLUDE([pmix.h])], [AC_MSG_RESULT([not needed])],
        [${PKG_CONFIG:-pkg-config} --exists pmix 2> /dev/null],
        [bine_pmix_includes=`${PKG_CONFIG:-pkg-config} --variable=includedir pmix`
         OMPI_CPPFLAGS="$OMPI_CPPFLAGS -isystem $bine_pmix_includes"
         PMIX_COMPONENT_DIR=`${PKG_CONFIG:-pkg-config} --variable=libdir pmix`/pmix
         AC_MSG_RESULT([$bine_pmix_includes])],
        [AC_MSG_RESULT([no])
         AC_MSG_ERROR([pkg-config does not know the PMIx of Open MPI $bine_ompi_version.
Install its headers (Debian: libpmix-dev and pkgconf), or set PKG_CONFIG_PATH.])])
])

AC_DEFUN([_BINE_FIND_THREADS_HEADERS], [
    AC_MSG_CHECKING([for Open MPI's threads headers])
    AS_IF([test -n "$with_ompi_threads"], [
        bine_source_version=`sed -n -e 's/^major=//p' -e 's/^minor=/./p' -e 's/^release=/./p' \
            "$with_ompi_threads/VERSION" 2> /dev/null | tr -d '\n'`
        AS_IF([test "$bine_source_version" != "${bine_ompi_version%%[[a-z]]*}"],
            [AC_MSG_ERROR([$with_ompi_threads is not the source of Open MPI $bine_ompi_version])])
        OMPI_CPPFLAGS="$OMPI_CPPFLAGS -idirafter `cd "$with_ompi_threads" && pwd`"])
    AS_IF([_BINE_CAN_INCLUDE([opal/mca/threads/mutex.h])], [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         AC_MSG_ERROR([Open MPI $bine_ompi_version installs no threads headers.
Unpack its source (Debian: config/fetch-open-mpi.sh DIR), and add --with-ompi-threads=DIR.])])
])

dnl _BINE_CAN_INCLUDE(HEADER): a shell command that succeeds if the header can be included.
AC_DEFUN([_BINE_CAN_INCLUDE],
    [echo '@%:@include <$1>' | $CC -E $CPPFLAGS $OMPI_CPPFLAGS - > /dev/null 2>&AS_MESSAGE_LOG_FD])
