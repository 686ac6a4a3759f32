#!/bin/sh
# Usage: tests/bench/versus_tuned.sh LAYOUT|2 [BINE_BENCH_ARGS...]
# Time each algorithm that tuned has too beside tuned's own, on a test-bed layout or on 2 ranks.
# Prints bine-bench's CSV. On 2 ranks, mpirun must find the plugin and bine-bench.
set -eu
where=$1
shift
csv=$(mktemp)
trap 'rm -f "$csv"' EXIT
first_line=1

while read -r collective ours theirs segment; do
    forced="--mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_${collective}_algorithm $theirs
        --mca coll_tuned_${collective}_algorithm_segmentsize $segment"
    case="--collectives $collective --algorithms $ours --segment-sizes $segment"
    # shellcheck disable=SC2086 # both are lists of words
    if [ "$where" = 2 ]; then
        mpirun -n 2 $forced bine-bench $case --csv "$csv" "$@"
    else
        "$(dirname "$0")/testbed.py" "$where" $forced --csv "$csv" -- $case "$@"
    fi </dev/null >&2
    tail -n "+$first_line" "$csv"
    first_line=2
done <<PAIRS
allreduce ring ring 0
allreduce recursive_doubling recursive_doubling 0
allreduce rabenseifner rabenseifner 0
allgather NTSLR ring 0
allgather rdb recursive_doubling 0
allgather bruck bruck 0
alltoall pairwise pairwise 0
alltoall bruck modified_bruck 0
bcast binomial binomial 0
bcast pipeline pipeline 32768
reduce binomial binomial 0
reduce pipeline pipeline 32768
PAIRS
