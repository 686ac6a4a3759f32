dnl Copyright (c) 2026      The coll/bine authors.  All rights reserved.
dnl SPDX-License-Identifier: BSD-3-Clause

dnl BINE_SETUP_OPEN_MPI_SOURCE: with --with-ompi-source, put the headers of a configured tree first
dnl in OMPI_CPPFLAGS, once it is known to match the installed Open MPI.
AC_DEFUN([BINE_SETUP_OPEN_MPI_SOURCE], [
    AC_ARG_WITH([ompi-source],
        [AS_HELP_STRING([--with-ompi-source=DIR],
            [take the internal headers from DIR, where this Open MPI's configure was run])])
    AS_CASE([$with_ompi_source],
        [no | ""], [],
        [yes], [AC_MSG_ERROR([--with-ompi-source needs a directory])],
        [_BINE_CHECK_OPEN_MPI_TREE
         _BINE_OPEN_MPI_TREE_FLAGS])
])

AC_DEFUN([_BINE_CHECK_OPEN_MPI_TREE], [
    AC_MSG_CHECKING([the version of the Open MPI tree])
    bine_tree_config=$with_ompi_source/opal/include/opal_config.h
    AS_IF([test ! -f "$bine_tree_config" || test ! -f "$with_ompi_source/Makefile"],
        [AC_MSG_RESULT([none])
         AC_MSG_ERROR([$with_ompi_source is not a configured Open MPI tree.
Run Open MPI's configure there, with the options that "ompi_info | grep 'Configure command'" shows.])])
    bine_tree_version=`sed -n -e 's/^@%:@define OMPI_MAJOR_VERSION //p' \
        -e 's/^@%:@define OMPI_MINOR_VERSION /./p' -e 's/^@%:@define OMPI_RELEASE_VERSION /./p' \
        "$bine_tree_config" | tr -d '\n'`
    AC_MSG_RESULT([$bine_tree_version])
    AS_IF([test "$bine_tree_version" != "${bine_ompi_version%%[[a-z]]*}"],
        [AC_MSG_ERROR([$with_ompi_source holds Open MPI $bine_tree_version, but $MPICC is of $bine_ompi_version.
Give the tree of that release, or the matching installation with --with-ompi=DIR.])])

    dnl --enable-debug adds fields to every object, so a mismatch would corrupt memory.
    bine_tree_debug=no
    AS_IF([grep '^@%:@define OPAL_ENABLE_DEBUG 1' "$bine_tree_config" > /dev/null],
        [bine_tree_debug=yes])
    AS_IF([! $OMPI_INFO --parsable | grep -x "option:debug:$bine_tree_debug" > /dev/null],
        [AC_MSG_ERROR([$with_ompi_source and the installed Open MPI differ in --enable-debug.
Configure the tree with the options that "ompi_info | grep 'Configure command'" shows.])])
])

dnl The tree's own CPPFLAGS know where its hwloc, libevent and PMIx are.
AC_DEFUN([_BINE_OPEN_MPI_TREE_FLAGS], [
    bine_tree_build=`cd "$with_ompi_source" && pwd`
    bine_tree_source=`sed -n 's/^top_srcdir = //p' "$bine_tree_build/Makefile"`
    bine_tree_source=`cd "$bine_tree_build" && cd "$bine_tree_source" && pwd`

    bine_tree_flags=
    for bine_top in "$bine_tree_build" "$bine_tree_source"; do
        for bine_dir in . opal/include ompi/include orte/include; do
            bine_tree_flags="$bine_tree_flags -isystem $bine_top/$bine_dir"
        done
    done
    for bine_flag in `sed -n 's/^CPPFLAGS = //p' "$bine_tree_build/Makefile"`; do
        AS_CASE([$bine_flag],
            [-I/usr/include], [],
            [-I/*], [bine_tree_flags="$bine_tree_flags -isystem ${bine_flag@%:@-I}"])
    done
    OMPI_CPPFLAGS="$bine_tree_flags $OMPI_CPPFLAGS"
])
