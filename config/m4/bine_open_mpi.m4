dnl Copyright (c) 2026      The coll/bine authors.  All rights reserved.
dnl SPDX-License-Identifier: BSD-3-Clause

dnl BINE_SETUP_OPEN_MPI: find Open MPI and set
dnl   MPI_CPPFLAGS, MPI_LIBS   for an ordinary MPI program
dnl   OMPI_CPPFLAGS            for code that includes Open MPI's internal headers
dnl   OMPI_COMPONENT_DIR       where Open MPI keeps its own components
dnl   PMIX_COMPONENT_DIR       the same for PMIx, from Open MPI 5 on
dnl   OMPI_RELEASE             such as 5.0.7
dnl and add hidden visibility to BINE_CFLAGS where that is safe.
AC_DEFUN([BINE_SETUP_OPEN_MPI], [
    _BINE_FIND_OPEN_MPI
    _BINE_OPEN_MPI_FLAGS
    _BINE_FIND_PMIX_COMPONENTS
    _BINE_FIND_INTERNAL_HEADERS
    _BINE_WITH_INTERNAL_HEADERS([_BINE_CHECK_LAYOUT
                                 _BINE_CHECK_VISIBILITY])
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
    OMPI_RELEASE=`$MPICC --showme:version 2>&1 | sed -n 's/.*Open MPI \([[^ ]]*\).*/\1/p'`
    AC_MSG_RESULT([${OMPI_RELEASE:-none}])
    AS_IF([test -z "$OMPI_RELEASE"],
        [AC_MSG_ERROR([$MPICC is not Open MPI's; give Open MPI's prefix with --with-ompi=DIR])])
    AS_CASE([$OMPI_RELEASE], [4.1.* | 5.0.* | 6.0.*], [],
        [AC_MSG_ERROR([$MPICC is of Open MPI $OMPI_RELEASE; coll/bine supports 4.1, 5.0 and 6.0.
Give the prefix of such an installation with --with-ompi=DIR.])])

    AC_SUBST([OMPI_RELEASE])
    bine_host="Open MPI $OMPI_RELEASE"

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

dnl Its headers and pkg-config file are often not installed, but Open MPI is linked with it.
AC_DEFUN([_BINE_FIND_PMIX_COMPONENTS], [
    AC_SUBST([PMIX_COMPONENT_DIR])
    AS_CASE([$OMPI_RELEASE], [4.*], [], [
        AC_MSG_CHECKING([for PMIx's component directory])
        bine_libpmix=`ldd "$OMPI_INFO" | sed -n 's/.*libpmix\.so.* => \(.*\) (0x.*/\1/p'`
        AS_IF([test -n "$bine_libpmix"],
            [bine_libpmix=`readlink -f "$bine_libpmix"`
             PMIX_COMPONENT_DIR=`AS_DIRNAME(["$bine_libpmix"])`/pmix])
        AC_MSG_RESULT([${PMIX_COMPONENT_DIR:-none}])])
])

dnl _BINE_WITH_INTERNAL_HEADERS(CHECKS)
AC_DEFUN([_BINE_WITH_INTERNAL_HEADERS], [
    bine_saved_CPPFLAGS=$CPPFLAGS
    CPPFLAGS="$CPPFLAGS $BINE_CPPFLAGS $OMPI_CPPFLAGS -I$srcdir/ompi_mca_coll_bine"
    $1
    CPPFLAGS=$bine_saved_CPPFLAGS
])

dnl _BINE_TRY_INTERNAL_HEADERS(WHERE): sets bine_has_headers.
AC_DEFUN([_BINE_TRY_INTERNAL_HEADERS], [
    AC_MSG_CHECKING([for Open MPI's internal headers in $1])
    _BINE_WITH_INTERNAL_HEADERS([
        AC_COMPILE_IFELSE([AC_LANG_SOURCE([[@%:@include "open_mpi/workarounds/layout.h"]])],
            [bine_has_headers=yes], [bine_has_headers=no])])
    AC_MSG_RESULT([$bine_has_headers])
])

AC_DEFUN([_BINE_FIND_INTERNAL_HEADERS], [
    AC_ARG_WITH([ompi-source],
        [AS_HELP_STRING([--with-ompi-source=PATH],
            [a tarball or tree of that Open MPI's source (default: download it, unless the
             internal headers are installed)])])
    AC_ARG_VAR([OMPI_MIRROR], [the URL of a directory of Open MPI's tarballs, for the download])
    AS_CASE([$with_ompi_source],
        [yes], [AC_MSG_ERROR([--with-ompi-source needs a tarball or a directory])],
        [no | ""], [with_ompi_source=
                    _BINE_TRY_INTERNAL_HEADERS([the installation])],
        [bine_has_headers=no])

    AS_IF([test $bine_has_headers = no], [
        bine_tree_flags=`CC=$CC OMPI_MIRROR=$OMPI_MIRROR "$srcdir/config/prepare-open-mpi-headers.sh" \
            "$OMPI_INFO" "$OMPI_RELEASE" open-mpi "$with_ompi_source"` \
            || AC_MSG_ERROR([cannot get the internal headers of Open MPI $OMPI_RELEASE; see above])
        OMPI_CPPFLAGS="$bine_tree_flags $OMPI_CPPFLAGS"
        _BINE_TRY_INTERNAL_HEADERS([its source])
        AS_IF([test $bine_has_headers = no],
            [AC_MSG_ERROR([these headers do not compile; config.log has the compiler's message])])])
])

dnl The plugin makes the same check whenever it is loaded.
AC_DEFUN([_BINE_CHECK_LAYOUT], [
    AC_SEARCH_LIBS([dlsym], [dl])
    AC_MSG_CHECKING([that these headers describe the library])
    bine_saved_LIBS=$LIBS
    LIBS="$MPI_LIBS $LIBS"
    for bine_dir in `$MPICC --showme:libdirs`; do
        LIBS="$LIBS -Wl,-rpath,$bine_dir"
    done
    rm -f conftest.layout
    AC_RUN_IFELSE([AC_LANG_PROGRAM([[@%:@include "open_mpi/workarounds/layout.h"]], [[
int version;
MPI_Get_version(&version, &version);
size_t bytes;
const bine_structure_t *other = bine_find_other_layout(&bytes);
if (NULL != other) {
    fprintf(fopen("conftest.layout", "w"), "%s has %zu bytes in the headers, but %zu in the library",
            other->name, other->bytes, bytes);
    return 1;
}]])],
        [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         AS_IF([test -f conftest.layout],
            [bine_difference=`cat conftest.layout`
             AC_MSG_ERROR([$bine_difference.
The headers were configured with other options than the installed Open MPI, or are of another
source. Give that release's source, not yet configured, with --with-ompi-source=PATH.])],
            [AC_MSG_ERROR([cannot run a program that uses libmpi; config.log has the cause])])],
        [AC_MSG_RESULT([left to the plugin, in a cross-compilation])])
    LIBS=$bine_saved_LIBS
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
