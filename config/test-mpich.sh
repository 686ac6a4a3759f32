#!/bin/bash
# Usage: config/test-mpich.sh LIBRARY [PYTEST_ARGS...]
# Build for Debian's MPICH in build-mpich/, and test under LIBRARY. That is "debian", or packages
# of conda-forge that bring MPICH's ABI, such as mpich=5,mpi4py,numpy or impi_rt.
# Those need micromamba. Exits with 75 if conda-forge does not deliver.
set -euo pipefail
cd "$(dirname "$0")/.."

library=${1:?usage: $0 LIBRARY [PYTEST_ARGS...]}
shift
work=$PWD/build-mpich

config/install-packages.sh build test mpich
[ -x configure ] || ./autogen.sh
mkdir -p "$work"
[ -f "$work/Makefile" ] || (cd "$work" && ../configure --quiet --enable-werror --with-mpich=/usr \
    --without-simgrid)
make -s -C "$work" -j "$(nproc)" check-programs

if [ "$library" != debian ]; then
    IFS=, read -ra packages <<< "$library"
    export BINE_TEST_MPICH_PREFIX=$work/${packages[0]//[^a-z0-9_]/}
    [ -d "$BINE_TEST_MPICH_PREFIX" ] \
        || micromamba create --quiet --yes --prefix "$BINE_TEST_MPICH_PREFIX" --override-channels \
            --channel conda-forge "${packages[@]}" \
        || exit 75
    # Debian's programs ask for the library by this name.
    ln -sf libmpi.so "$BINE_TEST_MPICH_PREFIX/lib/libmpich.so.12"
fi
[ $# -gt 0 ] || set -- tests/mpi tests/mpich
exec config/run-pytest.sh "$work" "$@"
