#!/bin/sh
# Usage: config/quickstart.sh [CONFIGURE_ARGS...]
# Build in build/ for the mpicc on PATH, and time bine with no settings beside stock Open MPI.
set -eu
cd "$(dirname "$0")/.."

lacks() {
    ! command -v "$1" > /dev/null
}

# A site's own Open MPI and compiler are left alone.
if ! lacks apt-get; then
    if lacks cc || lacks make || { [ ! -x configure ] && { lacks automake || lacks libtoolize; }; }; then
        config/install-packages.sh tools
    fi
    case "$* ${MPICC:+MPICC=}" in
    *--with-ompi=* | *MPICC=*) ;;
    *) ! lacks mpicc || config/install-packages.sh build ;;
    esac
fi
config/configure-build-dir.sh "$@"
make -s -C build -j "$(nproc)"

configured() {
    sed -n "s/^$1 = //p" build/Makefile
}
products=$PWD/build/ompi_mca_coll_bine
mpirun=$(dirname "$(configured MPICC)")/mpirun
# Debian keeps this name for Open MPI's launcher when another MPI is the default.
[ ! -x "$mpirun.openmpi" ] || mpirun=$mpirun.openmpi

# This path replaces Open MPI's own directory, so it lists both.
OMPI_MCA_mca_base_component_path=$products/.libs:$(configured OMPI_COMPONENT_DIR)
export OMPI_MCA_mca_base_component_path
pmix_components=$(configured PMIX_COMPONENT_DIR)
[ -z "$pmix_components" ] || export PMIX_MCA_mca_base_component_path="$pmix_components"
if [ "$(id -u)" -eq 0 ]; then
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
fi

# --oversubscribe lets the demonstration run on a single core too.
"$mpirun" -n 2 --oversubscribe "$products/bine-bench" --rewrite --algorithms auto \
    --collectives allreduce,bcast,reduce,allgather,alltoall --sizes 8,1k,64k,1m

echo
echo "To run your own MPI programs on bine: make -C build install-user"
echo "Then, for a verdict on your own nodes: $products/bine accept --launcher 'srun -N 2 -n 4'"
