#!/bin/sh
# Usage: config/test.sh [PYTEST_ARGS...]
# Install what the tests need, build in build/, and run them: by default, all but the slow ones.
set -eu
cd "$(dirname "$0")/.."

config/install-packages.sh build test
config/configure-build-dir.sh
make -s -C build -j "$(nproc)" check-programs
[ $# -gt 0 ] || set -- -n 2 -m 'not slow'
exec config/run-pytest.sh build "$@"
