#!/bin/bash
# Usage: config/test-open-mpi-5.sh [--root DIR] [--in-tree] [ARGS...]
# Build and test on Debian 13's Open MPI 5.0, in a chroot. Needs root. DIR (by default
# build-debian-13/) is created if it is missing, and otherwise reused with its packages and build.
# ARGS go to pytest. With --in-tree, it runs config/test-in-open-mpi.sh, and ARGS go to that.
set -euo pipefail

project=$(cd "$(dirname "$0")/.." && pwd)
root=$project/build-debian-13
in_tree=false

# In the chroot, where /source is the project.
test_inside() {
    mkdir -p /var/tmp/bine
    cd /var/tmp/bine
    # A copy, because the two systems' Autotools must not overwrite each other's files.
    tar -C /source -cf - --exclude-vcs --exclude='./build' --exclude='./build-*' \
        --exclude=./configure --exclude=./aclocal.m4 --exclude=./autom4te.cache \
        --exclude=./config/aux --exclude=Makefile.in --exclude='lt*.m4' --exclude=libtool.m4 . |
        tar -xf -
    config/install-packages.sh build open-mpi
    [ -d ../openmpi ] || config/fetch-open-mpi.sh ../openmpi
    if $in_tree; then
        exec config/test-in-open-mpi.sh ../openmpi --with-ft=ulfm "$@"
    fi
    [ -f build/Makefile ] || config/configure-build-dir.sh --with-ompi-threads=/var/tmp/openmpi
    exec config/test.sh "${@:-tests/mpi}"
}

create_root() {
    local mirror
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    if [ -z "$mirror" ] || ! command -v debootstrap > /dev/null; then
        echo "$0: this needs Debian's package lists (apt-get update) and debootstrap" >&2
        exit 1
    fi
    debootstrap --variant=minbase trixie "$root" "$mirror"
}

# In a mount namespace of its own, so that no mount outlives the run.
enter_root() {
    local directory
    # The test bed can hide its own mounts only under a root that is a mount point.
    mount --bind "$root" "$root"
    for directory in dev proc sys; do
        mount --rbind "/$directory" "$root/$directory"
    done
    mkdir -p "$root/source"
    mount --bind -o ro "$project" "$root/source"
    cp -L /etc/hosts /etc/resolv.conf "$root/etc"
    exec chroot "$root" env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
        ${http_proxy:+"http_proxy=$http_proxy"} BINE_STAGE=inside \
        PYTEST_ARGS="${PYTEST_ARGS:-}" INSTALLCHECK_ARGS="${INSTALLCHECK_ARGS:-}" \
        /source/config/test-open-mpi-5.sh "$@"
}

arguments=("$@")
while [[ ${1:-} == --root || ${1:-} == --in-tree ]]; do
    if [ "$1" = --root ]; then
        root=$(realpath -m "${2:?--root needs a directory}")
        shift
    else
        in_tree=true
    fi
    shift
done

case ${BINE_STAGE:-} in
inside) test_inside "$@" ;;
unshared) enter_root "${arguments[@]}" ;;
*)
    if [ "$(id -u)" -ne 0 ]; then
        echo "$0: a chroot needs root" >&2
        exit 1
    fi
    [ -x "$root/usr/bin/apt-get" ] || create_root
    BINE_STAGE=unshared exec unshare --mount "$0" "${arguments[@]}"
    ;;
esac
