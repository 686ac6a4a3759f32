# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

m4_include([ompi_mca_coll_bine/version.m4])
m4_include([ompi_mca_coll_bine/tools/man/setup.m4])

AC_PREREQ([2.69])
AC_INIT([coll/bine], [bine_major.bine_minor.bine_release], [], [coll-bine])
AC_CONFIG_SRCDIR([ompi_mca_coll_bine/core/plan/step.h])
AC_CONFIG_AUX_DIR([config/aux])
AC_CONFIG_MACRO_DIRS([config/m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
BINE_SETUP_VERSION
BINE_SETUP_COMPILER
AC_ARG_WITH([mpich],
    [AS_HELP_STRING([--with-mpich=DIR],
        [build libbine_mpich.so for the MPICH under DIR, instead of Open MPI's plugin])],
    [], [with_mpich=no])
AM_CONDITIONAL([BINE_FOR_MPICH], [test "$with_mpich" != no])
AS_IF([test "$with_mpich" = no], [BINE_SETUP_OPEN_MPI], [BINE_SETUP_MPICH])

AM_PROG_AR
LT_INIT([disable-static])
LT_LIB_M
BINE_SETUP_SIMGRID
BINE_SETUP_MAN_PAGES
AC_ARG_VAR([PYTEST_ARGS], [what "make check" gives to pytest (default: the whole suite)])

# Open MPI's headers define PACKAGE_* and HAVE_* themselves, so ours stay off the command line.
AC_CONFIG_COMMANDS_PRE([DEFS=])

# The same Makefiles serve in Open MPI's tree, where ompi_mca_coll_bine/configure.m4 sets these.
AM_CONDITIONAL([BINE_IN_OPEN_MPI], [false])
AM_CONDITIONAL([MCA_BUILD_ompi_coll_bine_DSO], [true])
AC_SUBST([BINE_SUBDIR], [ompi_mca_coll_bine])
AC_SUBST([BINE_MPI_PROGRAMS], ['bine-bench bine-probe'])

AC_CONFIG_FILES([Makefile ompi_mca_coll_bine/Makefile tests/Makefile])
AC_OUTPUT

AC_MSG_NOTICE([coll/bine $PACKAGE_VERSION for $bine_host ($MPICC), prefix $prefix])
