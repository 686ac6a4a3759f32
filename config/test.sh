#!/bin/sh
# Usage: config/test.sh [PYTEST_ARGS...]
# Install what the tests need, build in build/, and run them.
set -eu
cd "$(dirname "$0")/.."

config/install-packages.sh build test
config/configure-build-dir.sh
make -s -C build -j "$(nproc)" check-programs
exec config/run-pytest.sh build "$@"
