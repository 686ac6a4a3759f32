#!/bin/sh
# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

# Becomes bine-plot. The python3 on PATH need not be the one that has the system's matplotlib.
has_matplotlib='import importlib.util, sys; sys.exit(not importlib.util.find_spec("matplotlib"))'
chosen=${PYTHON:-python3}
if [ -z "${PYTHON:-}" ] && ! python3 -c "$has_matplotlib" 2> /dev/null \
    && /usr/bin/python3 -c "$has_matplotlib" 2> /dev/null; then
    chosen=/usr/bin/python3
fi
if ! "$chosen" -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2> /dev/null; then
    echo "bine-plot: $chosen is missing or older than 3.9; set PYTHON to another" >&2
    exit 2
fi
BINE_VERSION='@VERSION@' exec "$chosen" -B '@MODULE_DIR@/main.py' "$@"
