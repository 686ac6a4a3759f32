# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

ACLOCAL_AMFLAGS = -I config/m4
AM_MAKEFLAGS = --no-print-directory

SUBDIRS = ompi_mca_coll_bine tests

EXTRA_DIST = README.md LICENSE autogen.sh docs config/include \
    config/configure-build-dir.sh config/install-packages.sh config/quickstart.sh \
    config/run-pytest.sh config/test.sh config/test-sanitized.sh \
    config/add-to-open-mpi.sh config/fetch-open-mpi.sh config/test-in-open-mpi.sh \
    config/open-mpi-releases.txt config/prepare-open-mpi-headers.sh config/recipes \
    config/test-arm.sh config/test-conda-open-mpi.sh config/test-mpich.sh

# Enough to show that the tarball's tools, plugin and tests work.
AM_DISTCHECK_CONFIGURE_FLAGS = \
    PYTEST_ARGS='tests/unit/algorithms/test_registry.py tests/mpi/component/test_component.py'

pkgdata_DATA = modulefile env.sh
CLEANFILES = $(pkgdata_DATA)

if BINE_FOR_MPICH
module_template = config/recipes/modulefile-mpich.in
else
module_template = config/recipes/modulefile.in
endif

modulefile: $(module_template) config.status
	$(AM_V_GEN)$(SED) -e 's|@bindir[@]|$(bindir)|' -e 's|@mandir[@]|$(mandir)|' \
	    -e 's|@libdir[@]|$(libdir)|' -e 's|@componentdir[@]|$(libdir)/openmpi|' \
	    $(srcdir)/$(module_template) \
	    | ./config.status --file=- > $@

# For tools that can only read a script.
env.sh: config.status
	$(AM_V_GEN)echo 'eval "$$("$(bindir)/bine" env)"' > $@

# Where configure prepares the headers of an Open MPI that has none.
distclean-local:
	rm -rf open-mpi

install-user uninstall-user install-system uninstall-system:
	@$(MAKE) $(AM_MAKEFLAGS) -C ompi_mca_coll_bine $@

check-programs: all
	@$(MAKE) $(AM_MAKEFLAGS) -C tests $@

.PHONY: install-user uninstall-user install-system uninstall-system check-programs
