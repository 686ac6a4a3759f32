# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

AM_CPPFLAGS = -I$(top_srcdir)/ompi_mca_coll_bine -I$(srcdir) $(BINE_CPPFLAGS)
AM_CFLAGS = $(BINE_CFLAGS)

# Each directory lists its own programs; pytest runs them.
check_PROGRAMS =
check_LTLIBRARIES =
EXTRA_DIST =

include unit/Makefile.include
include mpi/Makefile.include
include bench/Makefile.include

check-programs: $(check_LTLIBRARIES) $(check_PROGRAMS)

check-local: check-programs
	@$(top_srcdir)/config/run-pytest.sh $(top_builddir) $(PYTEST_ARGS)

# No Makefile lists the tests, nor the C files that they compile themselves.
dist-hook:
	(cd $(srcdir) && find . -name '*.py' -o -name '*.[ch]' -o -name '*.txt' -o -name pytest.ini \
	    | tar -cf - -T -) | tar -xf - -C "$(distdir)"

.PHONY: check-programs
