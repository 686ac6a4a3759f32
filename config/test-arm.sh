#!/bin/bash
# Usage: config/test-arm.sh [PYTEST_ARGS...]
# Cross-build for aarch64 and Debian's Open MPI, and run the unit tests and MPI jobs under
# qemu-user with pages of 16 KiB. Emulation keeps the host's memory ordering, so it does not test
# Arm's. It works in build-arm/, which a later run reuses. Exits with 75 if a download fails.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$PWD/build-arm
root=$work/root
libraries=$root/usr/lib/aarch64-linux-gnu

# It leaves the system's package lists and architectures alone.
arm_apt() (
    cd "$work/apt/archives"
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
        -o Dir::State::Lists="$work/apt/lists" -o Dir::State::status=/dev/null \
        -o Dir::Cache="$work/apt" -o Dir::Cache::archives="$work/apt/archives" \
        -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "$@"
)

unpack_open_mpi() {
    local package
    mkdir -p "$work/apt/lists/partial" "$work/apt/archives/partial"
    arm_apt update || true
    arm_apt install --yes --download-only --no-install-recommends libopenmpi3 || exit 75
    arm_apt download openmpi-bin openmpi-common libopenmpi-dev libhwloc-dev libevent-dev || exit 75
    for package in "$work"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$root.part"
    done
    mv "$root.part" "$root"
}

# Usage: write_script NAME < BODY
write_script() {
    { echo '#!/bin/sh' && cat; } > "$work/bin/$1"
    chmod +x "$work/bin/$1"
}

# The host's own mpirun starts the ranks, so it must not see their components, nor share memory.
write_commands() {
    mkdir -p "$work/bin"
    write_script emulate << END
[ -z "\${ARM_COMPONENTS:-}" ] || export OMPI_MCA_mca_base_component_path="\$ARM_COMPONENTS"
exec qemu-aarch64 -p 16384 -L "$root" "\$@"
END
    write_script ompi_info <<< "exec \"$work/bin/emulate\" \"$root/usr/bin/ompi_info\" \"\$@\""
    write_script mpirun << END
export ARM_COMPONENTS="\$OMPI_MCA_mca_base_component_path" PMIX_MCA_gds=hash
unset OMPI_MCA_mca_base_component_path
exec /usr/bin/mpirun --mca rtc_hwloc_vmhole none "\$@"
END
    write_script mpicc << END
case \$1 in
--showme:version) exec /usr/bin/mpicc "\$1" ;;
--showme:compile) echo "-I$libraries/openmpi/include -I$libraries/openmpi/include/openmpi" \\
    "-idirafter $root/usr/include -idirafter $root/usr/include/aarch64-linux-gnu" ;;
--showme:link) echo "-Wl,$libraries/libmpi.so.40 -Wl,-rpath-link,$libraries:$root/lib/aarch64-linux-gnu" ;;
esac
END
}

config/install-packages.sh build test arm
[ -d "$root" ] || unpack_open_mpi
write_commands
[ -x configure ] || ./autogen.sh
[ -f "$work/Makefile" ] || (cd "$work" && ../configure --quiet --enable-werror \
    --host=aarch64-linux-gnu --with-ompi="$work" --without-simgrid)
make -s -C "$work" -j "$(nproc)" check-programs

[ $# -gt 0 ] || set -- -n 2 -m 'not slow' -k 'not 200000 and not sanitizer and not race' \
    tests/unit/*/test_{bine_patterns,hierarchies,rule_syntax,transport,verifier}.py \
    tests/mpi/results/test_random_programs.py
BINE_TEST_EMULATOR=$work/bin/emulate exec config/run-pytest.sh "$work" "$@"
