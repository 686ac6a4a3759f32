#!/bin/sh
# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

# Becomes a tool that is written in Python. The python3 on PATH need not be the one that has the
# system's libraries.
has_library='import importlib.util, sys; sys.exit(not importlib.util.find_spec("@LIBRARY@"))'
chosen=${PYTHON:-python3}
if [ -z "${PYTHON:-}" ] && ! python3 -c "$has_library" 2> /dev/null \
    && /usr/bin/python3 -c "$has_library" 2> /dev/null; then
    chosen=/usr/bin/python3
fi
if ! "$chosen" -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2> /dev/null; then
    echo "${0##*/}: $chosen is missing or older than 3.9; set PYTHON to another" >&2
    exit 2
fi
COLL_BINE_TOOLS='@TOOLS_DIR@' COLL_BINE_VERSION='@VERSION@' \
    exec "$chosen" -B '@MODULE_DIR@/main.py' "$@"
