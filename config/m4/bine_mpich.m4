dnl Copyright (c) 2026      The coll/bine authors.  All rights reserved.
dnl SPDX-License-Identifier: BSD-3-Clause

dnl BINE_SETUP_MPICH: find MPICH's header and library, and set MPICC, MPI_CPPFLAGS and MPI_LIBS.
AC_DEFUN([BINE_SETUP_MPICH], [
    AS_IF([test -n "$with_ompi"],
        [AC_MSG_ERROR([--with-mpich and --with-ompi need a build directory each])])
    AS_CASE([$with_mpich], [yes | ""], [bine_mpich_path=$PATH], [bine_mpich_path=$with_mpich/bin])
    dnl Debian keeps the first name for MPICH's wrapper when another MPI is the default.
    AC_PATH_PROGS([MPICC], [mpicc.mpich mpicc], [], [$bine_mpich_path])
    AS_IF([test -z "$MPICC"],
        [AC_MSG_ERROR([no mpicc in $bine_mpich_path.
Install MPICH (Debian: libmpich-dev), or give its prefix with --with-mpich=DIR.])])

    dnl With the new kind of rpath, LD_LIBRARY_PATH can lead the tools to a relative of this library.
    MPI_CPPFLAGS= MPI_LIBS=
    for bine_flag in `$MPICC -show`; do
        AS_CASE([$bine_flag],
            [-I/usr/include], [],
            [-I*], [MPI_CPPFLAGS="$MPI_CPPFLAGS -isystem ${bine_flag@%:@-I}"],
            [-L/usr/lib*], [MPI_LIBS="$MPI_LIBS $bine_flag"],
            [-L*], [MPI_LIBS="$MPI_LIBS $bine_flag -Wl,--enable-new-dtags,-rpath,${bine_flag@%:@-L}"],
            [-l*], [MPI_LIBS="$MPI_LIBS $bine_flag"])
    done

    AC_MSG_CHECKING([that $MPICC has MPICH's header, for MPI 4 or later])
    bine_saved_CPPFLAGS=$CPPFLAGS
    CPPFLAGS="$CPPFLAGS $MPI_CPPFLAGS"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include <mpi.h>
#if !defined(MPICH_NUMVERSION) || MPI_VERSION < 4 || !defined(__LP64__)
#error another header
#endif
]])],
        [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         AC_MSG_ERROR([give the prefix of a 64-bit MPICH 4.0 or later with --with-mpich=DIR.
The library that is built for it also runs under Intel MPI and other relatives.])])
    CPPFLAGS=$bine_saved_CPPFLAGS
    BINE_CPPFLAGS="$BINE_CPPFLAGS -DBINE_FOR_MPICH=1"
    dnl MPICH's MPI_STATUSES_IGNORE is address 1, which GCC otherwise takes for an empty array.
    BINE_ADD_CFLAG([--param=min-pagesize=0])
    bine_host=MPICH
])
