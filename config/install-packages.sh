#!/bin/sh
# Usage: config/install-packages.sh GROUP...
# Install the Debian packages that the groups need, if any is missing.
# The groups are tools, build, test, lint, open-mpi, mpich, arm and applications.
set -eu

packages=
for group in "$@"; do
    case $group in
    tools | build)
        packages="$packages autoconf automake libtool make gcc libc6-dev curl bzip2 python3"
        [ "$group" = tools ] || packages="$packages libopenmpi-dev openmpi-bin"
        ;;
    test)
        packages="$packages python3-pytest python3-mpi4py python3-numpy python3-matplotlib"
        packages="$packages hpcc lammps lammps-examples graphviz iproute2 procps libsimgrid-dev"
        packages="$packages quantum-espresso valgrind environment-modules python3-yaml"
        packages="$packages python3-pytest-xdist"
        ;;
    lint)
        packages="$packages git clang-format clang-tidy flake8 mypy shellcheck libmpich-dev"
        ;;
    open-mpi)
        packages="$packages dpkg-dev g++ perl pkgconf libevent-dev libhwloc-dev libpmix-dev"
        packages="$packages zlib1g-dev"
        ;;
    mpich)
        packages="$packages libmpich-dev mpich gfortran"
        ;;
    arm)
        packages="$packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
        ;;
    applications)
        packages="$packages quantum-espresso gromacs lammps cp2k hpcc"
        packages="$packages python3-petsc4py python3-mpi4py-fft iproute2"
        ;;
    *)
        echo "$0: unknown group '$group';" \
            "the groups are tools, build, test, lint, open-mpi, mpich, arm and applications" >&2
        exit 2
        ;;
    esac
done

if ! command -v apt-get > /dev/null; then
    echo "$0: no apt-get here; going on as if these were installed:$packages" >&2
    exit 0
fi

missing=
for package in $packages; do
    if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2> /dev/null | grep -qx installed; then
        missing="$missing $package"
    fi
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" -eq 0 ]; then
    sudo=
elif command -v sudo > /dev/null; then
    sudo=sudo
else
    echo "$0: no sudo here; as root, run: apt-get install$missing" >&2
    exit 1
fi

echo "Installing:$missing"
# One dead repository fails the update, yet the others may well hold all that we need.
$sudo apt-get -qq update || echo "$0: apt-get update failed; trying with the lists at hand" >&2
# shellcheck disable=SC2086 # one word per package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
    install --no-install-recommends $missing
