#!/bin/sh
# Generate ./configure. Needs Autoconf, Automake and Libtool.
set -eu
cd "$(dirname "$0")"
if ! command -v autoreconf > /dev/null; then
    echo "autogen.sh: autoreconf not found; install autoconf, automake and libtool" >&2
    exit 1
fi
exec autoreconf --install "$@"
