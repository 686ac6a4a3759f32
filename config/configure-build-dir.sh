#!/bin/sh
# Usage: config/configure-build-dir.sh [CONFIGURE_ARGS...]
# Configure build/. Without arguments, a build/ that is already configured keeps its options.
set -eu
cd "$(dirname "$0")/.."

if [ $# -eq 0 ] && [ -f build/Makefile ]; then
    exit 0
fi
echo "Configuring build/"
[ -x configure ] || ./autogen.sh
mkdir -p build
cd build
exec ../configure --quiet "$@"
