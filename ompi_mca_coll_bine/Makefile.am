# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

if BINE_IN_OPEN_MPI
componentdir = $(ompilibdir)
helpdir = $(ompidatadir)
help_DATA = help-mpi-coll-bine.txt
in_open_mpi = 1
tests_srcdir = $(srcdir)/tests
else
componentdir = $(libdir)/openmpi
BUILT_SOURCES = help_text.h
in_open_mpi = 0
tests_srcdir = $(top_srcdir)/tests
endif
user_componentdir = $(HOME)/.openmpi/components

# No MPI flags here: only the component and bine-bench may see Open MPI's headers.
AM_CPPFLAGS = -I$(srcdir) $(BINE_DEFS) $(BINE_CPPFLAGS) \
    -DBINE_IN_OPEN_MPI=$(in_open_mpi) \
    -DBINE_LIBDIR='"$(libdir)"' \
    -DBINE_OMPI_RELEASE='"$(OMPI_RELEASE)"' \
    -DBINE_BINDIR='"$(bindir)"' \
    -DBINE_COMPONENT_DIR='"$(componentdir)"' \
    -DBINE_PMIX_COMPONENT_DIR='"$(PMIX_COMPONENT_DIR)"' \
    -DBINE_OMPI_COMPONENT_DIR='"$(OMPI_COMPONENT_DIR)"'
AM_CFLAGS = $(BINE_CFLAGS)
open_mpi_host = -DBINE_HOST_HEADER='"open_mpi/host.h"'

# Each directory lists its own files.
core_sources =
engine_sources =
analysis_sources =
component_sources = \
    coll_bine.h \
    coll_bine_collectives.c \
    coll_bine_component.c \
    coll_bine_module.c \
    coll_bine_module.h \
    $(portable_sources)
portable_sources = $(engine_sources)
mpich_sources = $(portable_sources)
bin_PROGRAMS = $(BINE_MPI_PROGRAMS)
EXTRA_DIST = configure.m4 tools/host.h tools/Makefile.am version.m4
CLEANFILES =

include core/Makefile.include
include engine/Makefile.include
include diagnosis/Makefile.include
include common/Makefile.include
include open_mpi/Makefile.include
include mpich/Makefile.include
include tools/analysis/Makefile.include
include tools/cli/Makefile.include
include tools/bench/Makefile.include
include tools/probe/Makefile.include
include tools/plot/Makefile.include
include tools/import/Makefile.include
include tools/accept/Makefile.include
include tools/Makefile.launchers
include tools/man/Makefile.include

noinst_LTLIBRARIES = libbine_core.la libbine_analysis.la
libbine_core_la_SOURCES = $(core_sources)
libbine_core_la_CFLAGS = $(AM_CFLAGS) $(BINE_HIDDEN_CFLAGS)
libbine_core_la_LIBADD = $(LIBM)
libbine_analysis_la_SOURCES = $(analysis_sources)

if BINE_FOR_MPICH
lib_LTLIBRARIES = libbine_mpich.la
else
if MCA_BUILD_ompi_coll_bine_DSO
component_LTLIBRARIES = mca_coll_bine.la
else
noinst_LTLIBRARIES += libmca_coll_bine.la
endif
endif

# It is linked with no MPI library; mpich/library.h says why. Preloaded, it has static thread storage.
libbine_mpich_la_SHORTNAME = mpich
libbine_mpich_la_SOURCES = $(mpich_sources)
libbine_mpich_la_CPPFLAGS = $(AM_CPPFLAGS) -DBINE_HOST_HEADER='"mpich/host.h"' $(MPI_CPPFLAGS)
libbine_mpich_la_CFLAGS = $(AM_CFLAGS) $(BINE_HIDDEN_CFLAGS) -ftls-model=initial-exec
libbine_mpich_la_LDFLAGS = -avoid-version -Wl,--no-undefined -Wl,-Bsymbolic-functions
libbine_mpich_la_LIBADD = libbine_core.la -ldl -lpthread

libmca_coll_bine_la_SOURCES = $(component_sources)
libmca_coll_bine_la_CPPFLAGS = $(AM_CPPFLAGS) $(open_mpi_host)
libmca_coll_bine_la_LIBADD = libbine_core.la

# Open MPI would try to load objects named mca_coll_* from the build tree.
mca_coll_bine_la_SHORTNAME = plugin
mca_coll_bine_la_SOURCES = $(component_sources)
mca_coll_bine_la_CPPFLAGS = $(AM_CPPFLAGS) $(open_mpi_host) $(OMPI_CPPFLAGS)
mca_coll_bine_la_CFLAGS = $(AM_CFLAGS) $(BINE_HIDDEN_CFLAGS)
mca_coll_bine_la_LDFLAGS = -module -avoid-version
mca_coll_bine_la_LIBADD = libbine_core.la $(MPI_LIBS)

# The engine once more, on the host that its tests bring. Only they ask for it.
EXTRA_LTLIBRARIES = libbine_test_engine.la
libbine_test_engine_la_SOURCES = $(engine_sources) \
    diagnosis/watchdog/inquiry.c diagnosis/watchdog/summary.c diagnosis/words.c
libbine_test_engine_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(tests_srcdir)/programs \
    -DBINE_HOST_HEADER='"engine/test_host.h"'
CLEANFILES += $(EXTRA_LTLIBRARIES)

# `bine env` has the directories compiled in, so a new prefix must rebuild it.
$(bine_OBJECTS): $(top_builddir)/config.status

# For common/compiled_help.c.
EXTRA_DIST += help-mpi-coll-bine.txt
CLEANFILES += help_text.h compile_flags.txt

help_text.h: help-mpi-coll-bine.txt
	$(AM_V_GEN)$(SED) -e 's/[\\"?]/\\&/g' -e 's/^/"/' -e 's/$$/\\n"/' \
	    $(srcdir)/help-mpi-coll-bine.txt > $@.tmp && mv $@.tmp $@

# For clang-tidy and clangd.
compile_flags.txt: Makefile $(BUILT_SOURCES)
	$(AM_V_GEN)printf '%s\n' -xc -I. $(mca_coll_bine_la_CPPFLAGS) $(AM_CFLAGS) > $@

# Open MPI loads the shared object directly. Without the .la, libtool cannot uninstall it.
install-data-hook:
	rm -f "$(DESTDIR)$(componentdir)/mca_coll_bine.la"

uninstall-local:
	rm -f "$(DESTDIR)$(componentdir)/mca_coll_bine.so"

install-user: all
	$(MKDIR_P) "$(user_componentdir)"
	$(INSTALL_PROGRAM) .libs/mca_coll_bine.so "$(user_componentdir)"
	@test -z "$(PMIX_COMPONENT_DIR)" || printf '%s\n' \
	    "With an external PMIx, Open MPI 5's mpirun may look there only after:" \
	    "export OMPI_MCA_mca_base_component_path='$(user_componentdir):$(OMPI_COMPONENT_DIR)'" \
	    "export PMIX_MCA_mca_base_component_path='$(PMIX_COMPONENT_DIR)'"

uninstall-user:
	rm -f "$(user_componentdir)/mca_coll_bine.so"

# By a rename, so that jobs which run or start meanwhile never see half a file.
install-system: all
	$(INSTALL_PROGRAM) .libs/mca_coll_bine.so "$(DESTDIR)$(OMPI_COMPONENT_DIR)/.coll_bine.new"
	cd "$(DESTDIR)$(OMPI_COMPONENT_DIR)" && mv -f .coll_bine.new mca_coll_bine.so

uninstall-system:
	rm -f "$(DESTDIR)$(OMPI_COMPONENT_DIR)/mca_coll_bine.so"

.PHONY: install-user uninstall-user install-system uninstall-system
