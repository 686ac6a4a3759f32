#!/bin/sh
# Usage: config/configure-build-dir.sh [CONFIGURE_ARGS...]
# Configure build/. Without arguments, a build/ that is already configured keeps its options.
set -eu
cd "$(dirname "$0")/.."

if [ $# -eq 0 ] && [ -f build/Makefile ]; then
    # configure looks for SimGrid, which may have come since.
    if [ -n "$(find /var/lib/dpkg/status -newer build/config.status 2> /dev/null)" ]; then
        echo "Configuring build/ again, for the packages installed since"
        (cd build && ./config.status --quiet --recheck && ./config.status --quiet)
    fi
    exit 0
fi
echo "Configuring build/"
[ -x configure ] || ./autogen.sh
mkdir -p build
cd build
exec ../configure --quiet "$@"
