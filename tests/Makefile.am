# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

AM_CPPFLAGS = -I$(top_srcdir)/$(BINE_SUBDIR) -I$(srcdir) -I$(srcdir)/programs \
    $(BINE_DEFS) $(BINE_CPPFLAGS)
AM_CFLAGS = $(BINE_CFLAGS)

# Each directory lists its own programs; pytest runs them.
check_PROGRAMS =
check_LTLIBRARIES =
EXTRA_DIST =

include programs/unit/Makefile.include
include programs/engine/Makefile.include
include programs/mpi/Makefile.include
include bench/Makefile.include
include fuzz/Makefile.include

check-programs: $(check_LTLIBRARIES) $(check_PROGRAMS)

run_pytest = $(srcdir)/../config/run-pytest.sh ..

if BINE_IN_OPEN_MPI
# Real executables, not libtool's wrappers, so that the installed libmpi can be put first.
AM_LDFLAGS = -no-install
INSTALLCHECK_ARGS = tests/mpi

# For the parts of mpi-ext.h, which the component has copied.
AM_CPPFLAGS += -I$(top_builddir)/$(BINE_SUBDIR)

installcheck-local: check-programs
	@PATH="$(bindir):$$PATH" LD_LIBRARY_PATH="$(libdir)$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH}" \
	    $(run_pytest) $(INSTALLCHECK_ARGS)
endif

check-local: check-programs
	@$(run_pytest) $(PYTEST_ARGS)

distclean-local:
	rm -rf ../.pytest_cache

# No Makefile lists the tests, nor the C files that they compile themselves.
dist-hook:
	(cd $(srcdir) && find . -name '*.py' -o -name '*.[ch]' -o -name '*.txt' -o -name pytest.ini \
	    -o -name '*.csv' -o -name '*.sh' | tar -cf - -T -) | tar -xf - -C "$(distdir)"

.PHONY: check-programs
