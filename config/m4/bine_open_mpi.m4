dnl Copyright (c) 2026      The coll/bine authors.  All rights reserved.
dnl SPDX-License-Identifier: BSD-3-Clause

dnl BINE_SETUP_OPEN_MPI: find Open MPI and set
dnl   MPI_CPPFLAGS, MPI_LIBS   for an ordinary MPI program
dnl   OMPI_CPPFLAGS            for code that includes Open MPI's internal headers
dnl   OMPI_COMPONENT_DIR       where Open MPI keeps its own components
dnl and add hidden visibility to BINE_CFLAGS where that is safe.
AC_DEFUN([BINE_SETUP_OPEN_MPI], [
    _BINE_FIND_OPEN_MPI
    _BINE_OPEN_MPI_FLAGS
    BINE_SETUP_OPEN_MPI_SOURCE
    BINE_SETUP_OPEN_MPI_5

    bine_saved_CPPFLAGS=$CPPFLAGS
    CPPFLAGS="$CPPFLAGS $BINE_CPPFLAGS $OMPI_CPPFLAGS"
    _BINE_CHECK_INTERNAL_HEADERS
    _BINE_CHECK_VISIBILITY
    CPPFLAGS=$bine_saved_CPPFLAGS
])

AC_DEFUN([_BINE_FIND_OPEN_MPI], [
    AC_ARG_WITH([ompi],
        [AS_HELP_STRING([--with-ompi=DIR],
            [build for the Open MPI installed under DIR (default: the mpicc on PATH)])])
    AC_ARG_VAR([MPICC], [Open MPI's C compiler wrapper])
    AC_ARG_VAR([OMPI_INFO], [ompi_info of the same installation])

    AS_CASE([$with_ompi],
        [no], [AC_MSG_ERROR([coll/bine cannot be built without Open MPI])],
        [yes | ""], [bine_ompi_path=$PATH],
        [bine_ompi_path=$with_ompi/bin])

    AC_PATH_PROG([MPICC], [mpicc], [], [$bine_ompi_path])
    AS_IF([test -z "$MPICC"],
        [AC_MSG_ERROR([no mpicc in $bine_ompi_path.
Install Open MPI (Debian: libopenmpi-dev), or give its prefix with --with-ompi=DIR.])])
    dnl Debian keeps this name for Open MPI's wrapper when another MPI is the default.
    AS_IF([test -x "$MPICC.openmpi"], [MPICC=$MPICC.openmpi])

    AC_MSG_CHECKING([the Open MPI version])
    bine_ompi_version=`$MPICC --showme:version 2>&1 | sed -n 's/.*Open MPI \([[^ ]]*\).*/\1/p'`
    AC_MSG_RESULT([${bine_ompi_version:-none}])
    AS_IF([test -z "$bine_ompi_version"],
        [AC_MSG_ERROR([$MPICC is not Open MPI's; give Open MPI's prefix with --with-ompi=DIR])])
    AS_CASE([$bine_ompi_version], [4.1.* | 5.0.*], [],
        [AC_MSG_ERROR([$MPICC is of Open MPI $bine_ompi_version; coll/bine supports 4.1 and 5.0.
Give the prefix of such an installation with --with-ompi=DIR.])])

    bine_mpicc_dir=`AS_DIRNAME(["$MPICC"])`
    AC_PATH_PROG([OMPI_INFO], [ompi_info], [], [$bine_mpicc_dir$PATH_SEPARATOR$bine_ompi_path])
    AS_IF([test -z "$OMPI_INFO"], [AC_MSG_ERROR([no ompi_info beside $MPICC])])
])

AC_DEFUN([_BINE_OPEN_MPI_FLAGS], [
    dnl As system headers, Open MPI's are exempt from our warnings.
    MPI_CPPFLAGS=
    for bine_flag in `$MPICC --showme:compile`; do
        AS_CASE([$bine_flag],
            [-I/usr/include], [],
            [-I*], [MPI_CPPFLAGS="$MPI_CPPFLAGS -isystem ${bine_flag@%:@-I}"],
            [MPI_CPPFLAGS="$MPI_CPPFLAGS $bine_flag"])
    done
    AC_SUBST([MPI_CPPFLAGS])
    AC_SUBST([MPI_LIBS], [`$MPICC --showme:link`])

    dnl Searched last, so that a stand-in serves only where the real header is absent.
    bine_stand_ins=`cd "$srcdir/config/include" && pwd`
    AC_SUBST([OMPI_CPPFLAGS], ["$MPI_CPPFLAGS -idirafter $bine_stand_ins"])

    AC_MSG_CHECKING([for Open MPI's component directory])
    OMPI_COMPONENT_DIR=`$OMPI_INFO --parsable --path pkglibdir | sed -n 's/^path:pkglibdir://p'`
    AC_MSG_RESULT([$OMPI_COMPONENT_DIR])
    AS_IF([test -z "$OMPI_COMPONENT_DIR"], [AC_MSG_ERROR([$OMPI_INFO --path pkglibdir failed])])
    AC_SUBST([OMPI_COMPONENT_DIR])
])

AC_DEFUN([_BINE_CHECK_INTERNAL_HEADERS], [
    AC_MSG_CHECKING([for Open MPI's internal headers])
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include "ompi_config.h"
#include "ompi/communicator/communicator.h"
#include "ompi/mca/coll/coll.h"
#include "ompi/mca/pml/pml.h"
#include "ompi/op/op.h"
]])],
        [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         AC_MSG_ERROR([the internal headers of Open MPI $bine_ompi_version are missing or do not compile.
Any of these provides them:
  - --with-ompi-source=DIR, where DIR is the tree in which this Open MPI was configured.
    If that is gone, unpack the source of $bine_ompi_version and run its configure (no make) with the
    options that "ompi_info | grep 'Configure command'" shows.
  - An Open MPI that was configured with --with-devel-headers.
  - Debian's libopenmpi-dev.
config.log has the compiler's message.])])
])

dnl OMPI_MODULE_DECLSPEC exports the component only if Open MPI itself hides its symbols.
AC_DEFUN([_BINE_CHECK_VISIBILITY], [
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include "ompi_config.h"
#if !OPAL_C_HAVE_VISIBILITY
#error every symbol is visible
#endif
]])],
        [BINE_ADD_CFLAG([-fvisibility=hidden])])
])
