#!/bin/bash
# Usage: config/lint.sh [FILES...]
# Run every linter that applies to the files, or to all that git does not ignore.
# clang-tidy takes its flags from the configured tree BINE_BUILD_DIR, by default build/.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
if [ $# -gt 0 ]; then
    names=$(realpath -e --relative-to="$root" -- "$@")
else
    names=$(git -C "$root" ls-files --cached --others --exclude-standard)
fi
build_dir=$(realpath -m "${BINE_BUILD_DIR:-$root/build}")
cd "$root"

c_files=() c_sources=() python_files=() typed_files=() shell_files=()

# Scripts without an extension are told by their first line.
language_of() {
    case $1 in
    *.[ch]) echo c ;;
    *.py) echo python ;;
    *.sh) echo shell ;;
    *) sed -nE -e '1s/^#!.*python.*/python/p' -e '1s/^#!.*[/ ](ba)?sh\b.*/shell/p' -e q "$1" ;;
    esac
}

while IFS= read -r file; do
    case $(language_of "$file") in
    c)
        c_files+=("$file")
        # clang-tidy reaches headers through the files that include them.
        [[ $file == *.h ]] || c_sources+=("$file")
        ;;
    python)
        python_files+=("$file")
        [[ $file == tests/* ]] || typed_files+=("$file")
        ;;
    shell) shell_files+=("$file") ;;
    esac
done < <(xargs -d '\n' -I {} find {} -type f <<< "$names" 2> /dev/null)

check_format() {
    clang-format --dry-run --Werror "$@"
}

# Usage: tidy HOST_HEADER FILES...
tidy() {
    local host=$1 first=()
    shift
    [ $# -gt 0 ] || return 0
    # MPICH's mpi.h must be found before Open MPI's.
    if [ "$host" = mpich/host.h ]; then
        first=(--extra-arg-before=-DBINE_FOR_MPICH=1 --extra-arg-before=-isystem
            --extra-arg-before="$(mpicc.mpich -show | sed -E 's/.* -I([^ ]*).*/\1/')")
    fi
    # The count of warnings is of those suppressed in system headers.
    printf '%s\0' "$@" \
        | xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build_dir/ompi_mca_coll_bine" \
            "${first[@]}" --extra-arg="-I$root/tests" --extra-arg="-I$root/tests/programs" \
            --extra-arg=-UBINE_HOST_HEADER --extra-arg="-DBINE_HOST_HEADER=\"$host\"" 2>&1 \
        | sed -E '/^[0-9]+ warnings? generated\.$/d'
}

check_c() {
    local file engine_tests=() for_mpich=() others=() status=0
    [ -n "${BINE_BUILD_DIR:-}" ] || config/configure-build-dir.sh || return
    make -s -C "$build_dir/ompi_mca_coll_bine" compile_flags.txt || return
    for file; do
        case $file in
        tests/programs/engine/*) engine_tests+=("$file") ;;
        */mpich/*) for_mpich+=("$file") ;;
        *) others+=("$file") ;;
        esac
    done
    tidy engine/test_host.h "${engine_tests[@]}" || status=1
    tidy mpich/host.h "${for_mpich[@]}" || status=1
    tidy open_mpi/host.h "${others[@]}" || status=1
    return $status
}

# Directory by directory, since each tool has its main.py.
check_types() {
    local directory file files status=0
    for directory in $(dirname "$@" | sort -u); do
        files=()
        for file in "$@"; do
            [ "$(dirname "$file")" != "$directory" ] || files+=("$file")
        done
        mypy --scripts-are-modules "${files[@]}" || status=1
    done
    return $status
}

failed=()

# Usage: lint NAME COMMAND [FILES...]. A failure does not stop the other linters.
lint() {
    local name=$1 command=$2
    shift 2
    [ $# -gt 0 ] || return 0
    echo "$name: $# file(s)"
    "$command" "$@" || failed+=("$name")
}

lint clang-format check_format "${c_files[@]}"
lint flake8 flake8 "${python_files[@]}"
lint mypy check_types "${typed_files[@]}"
lint shellcheck shellcheck "${shell_files[@]}"
lint clang-tidy check_c "${c_sources[@]}"

if [ ${#failed[@]} -gt 0 ]; then
    echo "lint failed: ${failed[*]}" >&2
    exit 1
fi
