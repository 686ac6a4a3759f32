#!/bin/sh
# Usage: config/test-sanitized.sh [PYTEST_ARGS...]
# Build in build/sanitized with AddressSanitizer and UBSan, and run the tests there.
set -eu
cd "$(dirname "$0")/.."

build=build/sanitized
if [ ! -f $build/Makefile ]; then
    [ -x configure ] || ./autogen.sh
    mkdir -p $build
    sanitizers="-fsanitize=address,undefined -fno-sanitize-recover=all"
    (cd $build && ../../configure --quiet CC=gcc \
        CFLAGS="-g -O1 -fno-omit-frame-pointer $sanitizers")
fi
make -s -C $build -j "$(nproc)" check-programs
BINE_TEST_SANITIZER=$(gcc -print-file-name=libasan.so)
export BINE_TEST_SANITIZER
exec config/run-pytest.sh $build "$@"
