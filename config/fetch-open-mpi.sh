#!/bin/sh
# Usage: config/fetch-open-mpi.sh DIR
# Unpack the source package of this Debian release's Open MPI as DIR. Needs no root, and leaves
# the system's package lists alone. Exits with 75 if the download fails.
set -eu

target=${1:?usage: $0 DIR}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/lists/partial" "$scratch/sources.list.d"

# The system's own repositories, in either syntax, turned into source repositories.
for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources
do
    [ -r "$list" ] || continue
    sed -E -e '/^deb-src/d' -e 's/^deb([[:space:]])/deb-src\1/' -e 's/^Types:.*/Types: deb-src/' \
        "$list" > "$scratch/sources.list.d/$(basename "$list")"
done

private_apt() (
    cd "$scratch"
    apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$scratch/sources.list.d" \
        -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch" \
        -o APT::Sandbox::User="$(id -un)" "$@"
)

# One dead repository fails the update, yet another may well hold the package.
private_apt update || true
private_apt source --download-only openmpi || exit 75
dpkg-source --no-copy --extract "$scratch"/openmpi_*.dsc "$target"
