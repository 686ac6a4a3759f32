#!/bin/bash
# Usage: config/test-in-open-mpi.sh [SOURCE_DIR] [CONFIGURE_ARGS...]
# Build a small Open MPI with bine in its tree, then run make check and make installcheck.
# It works on a copy of SOURCE_DIR, or else on Debian's source package, in BINE_WORK_DIR (by default
# build-open-mpi/). Exits with 75 if the package cannot be downloaded. PYTEST_ARGS and
# INSTALLCHECK_ARGS in the environment choose other tests than the usual few.
set -euo pipefail

config=$(cd "$(dirname "$0")" && pwd)
work=$(realpath -m "${BINE_WORK_DIR:-$config/../build-open-mpi}")
source_dir=
if [[ $# -gt 0 && $1 != -* && $1 != *=* ]]; then
    source_dir=$(realpath -e "$1")
    shift
fi

# Enough for jobs on one host. A framework that is not named here keeps all its components.
declare -A components=(
    [ompi/mca/coll]="basic bine ftagree inter libnbc self sync tuned"
    [ompi/mca/pml]=ob1 [ompi/mca/osc]=sm [ompi/mca/topo]=basic
    [ompi/mca/common]="" [ompi/mca/crcp]="" [ompi/mca/mtl]="" [ompi/mca/op]=""
    [ompi/mca/vprotocol]="" [ompi/mca/io]="" [ompi/mca/fbtl]="" [ompi/mca/fcoll]=""
    [ompi/mca/fs]="" [ompi/mca/sharedfp]=""
    [opal/mca/btl]="self sm tcp vader" [opal/mca/common]=sm [opal/mca/rcache]=""
    [opal/mca/event]=external [opal/mca/hwloc]=external [opal/mca/pmix]=ext3x
    [opal/mca/compress]="" [opal/mca/pstat]="" [opal/mca/reachable]=weighted
    [orte/mca/ess]="env hnp pmi singleton tool" [orte/mca/plm]=rsh [orte/mca/ras]=""
    [orte/mca/rmaps]=round_robin [orte/mca/schizo]="ompi orte"
    [orte/mca/snapc]="" [orte/mca/sstore]=""
)

# The whole suite is config/test.sh's job. These show that the code works as built by Open MPI.
unit_tests=${PYTEST_ARGS:-$(echo tests/unit/*/test_{verifier,registry,site}.py)}
mpirun_tests=${INSTALLCHECK_ARGS:-$(echo tests/mpi/*/test_{component,parameters}.py)}

# Usage: step NAME COMMAND... The output goes to NAME.log, and its end is shown on a failure.
step() {
    local log=$work/$1.log start=$SECONDS
    printf '%-14s' "$1"
    shift
    "$@" > "$log" 2>&1 || {
        local status=$?
        printf 'failed; the end of %s:\n' "$log"
        tail -n 60 "$log"
        exit $status
    }
    printf '%4d s  %s\n' $((SECONDS - start)) "$(sed -nE 's/^=+ (.* passed.*) =+$/\1/p' "$log")"
}

leave_out_components() {
    local framework component
    for framework in "${!components[@]}"; do
        for component in "$framework"/*/; do
            if [[ -d $component && " base ${components[$framework]} " != *" $(basename "$component") "* ]]
            then
                touch "$component/.opal_ignore"
            fi
        done
    done
}

"$config/install-packages.sh" build test open-mpi
mkdir -p "$work"
rm -rf "$work/source" "$work/prefix"
if [ -n "$source_dir" ]; then
    step copy cp -pR "$source_dir" "$work/source"
else
    step fetch "$config/fetch-open-mpi.sh" "$work/source"
fi
step add "$config/add-to-open-mpi.sh" "$work/source"
cd "$work/source"
leave_out_components

options=(
    --prefix="$work/prefix" CFLAGS=-O0 --disable-dependency-tracking --disable-mpi-fortran
    --disable-oshmem --with-hwloc=external --with-libevent=external
    --with-pmix="$(pkg-config --variable=prefix pmix)"
)
if grep -qx major=4 VERSION; then
    autogen_options=(--no-oshmem)
else
    autogen_options=(--no-3rdparty "libevent,hwloc,pmix,prrte")
    options+=(--without-prrte --disable-sphinx CPPFLAGS="$(pkg-config --cflags pmix)")
fi

cores=$(nproc)
step autogen env AUTOMAKE_JOBS="$cores" ./autogen.pl --force "${autogen_options[@]}"
step configure ./configure "${options[@]}" "$@"
step make make -j "$cores"
step install make -j "$cores" install
# From ompi/, make reaches bine as it does from the top, but not Open MPI's own tests.
step check make -j "$cores" -C ompi check PYTEST_ARGS="$unit_tests"
step installcheck make -C ompi installcheck INSTALLCHECK_ARGS="$mpirun_tests"
