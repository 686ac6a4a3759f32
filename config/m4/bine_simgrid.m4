dnl Copyright (c) 2026      The coll/bine authors.  All rights reserved.
dnl SPDX-License-Identifier: BSD-3-Clause

dnl BINE_SETUP_SIMGRID: set the conditional HAVE_SIMGRID, which only the simulations need.
AC_DEFUN([BINE_SETUP_SIMGRID], [
    AC_ARG_WITH([simgrid],
        [AS_HELP_STRING([--without-simgrid], [do not build the runner for simulations])])

    bine_have_simgrid=no
    AS_IF([test "$with_simgrid" != no], [
        AC_CHECK_HEADER([smpi/smpi.h],
            [AC_CHECK_LIB([simgrid], [smpi_replay_init], [bine_have_simgrid=yes])])
        AS_IF([test -n "$with_simgrid" && test $bine_have_simgrid = no],
            [AC_MSG_ERROR([SimGrid not found: install libsimgrid-dev, or set CPPFLAGS and LDFLAGS])])
    ])
    AM_CONDITIONAL([HAVE_SIMGRID], [test $bine_have_simgrid = yes])
])
