# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

# Used in Open MPI's tree only. Its make comes here once libmpi exists (see configure.m4), and we
# go back to the component's Makefile for the programs that link to it.
make_with_libmpi = $(MAKE) $(AM_MAKEFLAGS) -C .. BINE_MPI_PROGRAMS='bine-bench bine-probe'

all-local:
	$(make_with_libmpi) all

install-exec-local: all-local
	$(make_with_libmpi) install-binPROGRAMS install-man

uninstall-local:
	$(make_with_libmpi) uninstall-binPROGRAMS uninstall-man

clean-local:
	test ! -f ../Makefile || $(make_with_libmpi) clean
