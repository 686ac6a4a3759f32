dnl Copyright (c) 2026      The coll/bine authors.  All rights reserved.
dnl SPDX-License-Identifier: BSD-3-Clause

dnl BINE_ADD_CFLAG(FLAG, [IF-REFUSED]): append FLAG to BINE_CFLAGS if the compiler takes it.
AC_DEFUN([BINE_ADD_CFLAG], [
    AC_MSG_CHECKING([whether $CC accepts $1])
    bine_saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS $1"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [bine_accepted=yes], [bine_accepted=no])
    CFLAGS=$bine_saved_CFLAGS
    AC_MSG_RESULT([$bine_accepted])
    AS_IF([test $bine_accepted = yes], [BINE_CFLAGS="$BINE_CFLAGS $1"], [$2])
])

dnl BINE_SETUP_COMPILER: set BINE_CPPFLAGS and BINE_CFLAGS, which apply to every file.
AC_DEFUN([BINE_SETUP_COMPILER], [
    AC_ARG_ENABLE([werror],
        [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])

    dnl Strict C11 hides POSIX, and Open MPI's headers expect the GNU extensions too.
    AC_SUBST([BINE_CPPFLAGS], [-D_GNU_SOURCE])
    AC_SUBST([BINE_CFLAGS], [""])
    dnl Open MPI's atomics for Arm use typeof, which strict C11 lacks.
    BINE_ADD_CFLAG([-std=gnu11], [AC_MSG_ERROR([a C11 compiler is required])])
    BINE_ADD_CFLAG([-Wall])
    BINE_ADD_CFLAG([-Wextra])
    dnl Calls inside the plugin then skip the dynamic linker's table. Open MPI's own tree has it too.
    AC_SUBST([BINE_HIDDEN_CFLAGS], [-fvisibility=hidden])
    AS_IF([test "$enable_werror" = yes], [BINE_ADD_CFLAG([-Werror])])
])
