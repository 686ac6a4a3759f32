dnl Copyright (c) 2026      The coll/bine authors.  All rights reserved.
dnl SPDX-License-Identifier: BSD-3-Clause

dnl Open MPI's configure runs this when the component is in its tree. It sets what the Makefiles
dnl otherwise get from the project's own configure.ac.

m4_include([ompi/mca/coll/bine/version.m4])
m4_include([ompi/mca/coll/bine/tools/man/setup.m4])

dnl MCA_ompi_coll_bine_CONFIG(IF-IT-CAN-BE-BUILT, IF-NOT)
AC_DEFUN([MCA_ompi_coll_bine_CONFIG], [
    AC_CONFIG_FILES([ompi/mca/coll/bine/Makefile
                     ompi/mca/coll/bine/tools/Makefile
                     ompi/mca/coll/bine/tests/Makefile])

    BINE_SETUP_VERSION
    BINE_SETUP_MAN_PAGES
    AM_CONDITIONAL([BINE_IN_OPEN_MPI], [true])
    AM_CONDITIONAL([BINE_FOR_MPICH], [false])
    AM_CONDITIONAL([HAVE_SIMGRID], [false])
    AC_SUBST([BINE_CPPFLAGS], [-D_GNU_SOURCE=1])
    AC_SUBST([BINE_SUBDIR], [ompi/mca/coll/bine])
    AC_SUBST([BINE_MPI_PROGRAMS], [""])
    AC_SUBST([LIBM], [-lm])
    AC_SUBST([MPI_LIBS], ['$(top_builddir)/ompi/lib$(OMPI_LIBMPI_NAME).la'])
    dnl From 6.0 on, libmpi has only the bindings.
    AS_IF([test "$OMPI_MAJOR_VERSION" -ge 6],
        [MPI_LIBS="$MPI_LIBS "'$(top_builddir)/ompi/libopen_mpi.la'])
    AC_SUBST([OMPI_COMPONENT_DIR], ['$(ompilibdir)'])
    AC_SUBST([OMPI_RELEASE], [$OMPI_VERSION])
    AC_SUBST([PYTEST_ARGS], [tests/unit])

    AC_CONFIG_COMMANDS_PRE([_MCA_ompi_coll_bine_LIST_PROGRAM_DIRS])
    $1
])

dnl A static component is built before libmpi, which MPI programs need. So their directories join
dnl those of the DSO components, which come after it.
AC_DEFUN([_MCA_ompi_coll_bine_LIST_PROGRAM_DIRS], [
    bine_dirs="mca/coll/bine/tools mca/coll/bine/tests"
    AS_VAR_APPEND([MCA_ompi_FRAMEWORK_COMPONENT_ALL_SUBDIRS], [" $bine_dirs"])
    AS_CASE([" $MCA_ompi_coll_STATIC_COMPONENTS $MCA_ompi_coll_DSO_COMPONENTS "],
        [*" bine "*], [AS_VAR_APPEND([MCA_ompi_FRAMEWORK_COMPONENT_DSO_SUBDIRS], [" $bine_dirs"])])
])
