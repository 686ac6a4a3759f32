dnl Copyright (c) 2026      The coll/bine authors.  All rights reserved.
dnl SPDX-License-Identifier: BSD-3-Clause

m4_define([bine_major], [0])
m4_define([bine_minor], [1])
m4_define([bine_release], [0])

dnl BINE_SETUP_VERSION: set BINE_VERSION, and BINE_DEFS, which gives it to the C sources.
m4_define([BINE_SETUP_VERSION], [
    AC_SUBST([BINE_VERSION], [bine_major.bine_minor.bine_release])
    BINE_DEFS='-DBINE_VERSION=\"bine_major.bine_minor.bine_release\"'
    BINE_DEFS="$BINE_DEFS -DBINE_MAJOR_VERSION=bine_major -DBINE_MINOR_VERSION=bine_minor"
    AC_SUBST([BINE_DEFS], ["$BINE_DEFS -DBINE_RELEASE_VERSION=bine_release"])
])
