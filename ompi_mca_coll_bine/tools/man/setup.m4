dnl Copyright (c) 2026      The coll/bine authors.  All rights reserved.
dnl SPDX-License-Identifier: BSD-3-Clause

dnl BINE_SETUP_MAN_PAGES: a page comes from running its tool, so find out which tools run here.
m4_define([BINE_SETUP_MAN_PAGES], [
    AM_CONDITIONAL([BINE_CAN_RUN_TOOLS], [test "$cross_compiling" != yes])
    AM_CONDITIONAL([BINE_CAN_RUN_PLOT],
        [${PYTHON:-python3} -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2> /dev/null])
])
