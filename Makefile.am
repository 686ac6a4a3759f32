# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

ACLOCAL_AMFLAGS = -I config/m4
AM_MAKEFLAGS = --no-print-directory

SUBDIRS = ompi_mca_coll_bine tests

EXTRA_DIST = README.md LICENSE autogen.sh docs config/include \
    config/configure-build-dir.sh config/install-packages.sh config/quickstart.sh \
    config/run-pytest.sh config/test.sh config/test-sanitized.sh \
    config/add-to-open-mpi.sh config/fetch-open-mpi.sh config/test-in-open-mpi.sh \
    config/test-open-mpi-5.sh

# Enough to show that the tarball's tools, plugin and tests work.
AM_DISTCHECK_CONFIGURE_FLAGS = \
    PYTEST_ARGS='tests/unit/test_registry.py tests/mpi/test_component.py'

install-user uninstall-user:
	@$(MAKE) $(AM_MAKEFLAGS) -C ompi_mca_coll_bine $@

check-programs: all
	@$(MAKE) $(AM_MAKEFLAGS) -C tests $@

.PHONY: install-user uninstall-user check-programs
