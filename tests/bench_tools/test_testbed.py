"""The test bed: its layouts, bounds, byte counts and clean-up. Times are never asserted."""

import csv
import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import harness
from bed.bounds import Traffic, lower_bound
from bed.isolation import EXIT_UNAVAILABLE
from bed.layout import Layout
from harness import TESTBED

MIB = 1 << 20


def test_hosts_fill_groups_in_order_or_in_turn():
    assert [host.group for host in Layout((1, 3, 2)).hosts] == [0, 1, 1, 1, 2, 2]
    assert [host.group for host in Layout((1, 3, 2), interleaved=True).hosts] == [0, 1, 2, 1, 2, 1]


@pytest.mark.parametrize("collective, total, busiest", [
    ("allreduce", 96, 24), ("bcast", 48, 16), ("reduce", 48, 16), ("allgather", 48, 14),
    ("reduce_scatter", 48, 14), ("gather", 10, 10), ("alltoall", 39 + 55 + 60 + 28, 60),
    ("barrier", 0, 0), ("scan", 48, 16), ("scatterv", 10, 10), ("neighbor_alltoall", 64, 16),
])
def test_bounds_for_one_byte_per_rank(collective, total, busiest):
    assert lower_bound(collective, 16, [3, 5, 6, 2]) == Traffic(total, busiest)
    assert lower_bound(collective, 16, [16]) == Traffic(0, 0)


@pytest.mark.parametrize("arguments, message", [
    ("3+0", "expected the hosts in each group"),
    ("4x4", "expected the hosts in each group"),
    ("200+200", "room for 250 hosts"),
    ("2+2 --rate fast", "expected a rate"),
    ("2+2 --ranks-per-host 0", "expected a whole number"),
    ("2+2 --program", "--program needs a command"),
    ("2+2 --program -- ./missing", "./missing is not a program"),
    ("2+2 --build-dir missing", "mca_coll_bine.so is missing"),
    ("2+2 -- --csv out.csv", "give --csv before --"),
])
def test_bad_usage(plugin, tmp_path, arguments, message):
    job = harness.run(*TESTBED, *arguments.split(), cwd=tmp_path, check=False)
    assert job.returncode == 2
    assert message in job.stderr


def test_says_what_it_lacks(plugin, bine_bench, tmp_path):
    job = harness.run(*TESTBED, "2+2", env={"PATH": str(tmp_path)}, check=False)
    assert job.returncode == EXIT_UNAVAILABLE
    assert ("tc (package iproute2)" if os.geteuid() == 0 else "need root") in job.stderr


def test_counts_each_side_of_each_case(bed, tmp_path):
    """Stock's ring passes one and a half vectors each way; bine_latency swaps two whole ones."""
    path = tmp_path / "bed.csv"
    job = bed("2+2", "--rate", "1gbit", "--csv", path, "--mca", "coll_tuned_use_dynamic_rules", 1,
              "--mca", "coll_tuned_allreduce_algorithm", "ring", "--", "--collectives", "allreduce",
              "--algorithms", "bine_latency", "--sizes", "256k,1m", "--batches", 2)
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert [(row["layout"], row["nodes"], row["bytes"]) for row in rows] == [
        ("2+2", "4", str(MIB // 4)), ("2+2", "4", str(MIB))]
    vectors = {"bound_uplink_bytes": 2, "bound_busiest_bytes": 1, "stock_uplink_bytes": 3,
               "stock_busiest_bytes": 1.5, "uplink_bytes": 4, "busiest_bytes": 2}
    for row in rows:
        size = int(row["bytes"])
        # Headers and acknowledgements add a little.
        assert {name: int(row[name]) / size for name in vectors} == pytest.approx(vectors, rel=0.05)
        assert float(row["bound_seconds"]) == pytest.approx(size * 8 / 1e9, rel=1e-4)
    assert "geomean" in job.stdout


def test_each_form_has_its_collectives_bound_and_only_its_own_traffic(bed, tmp_path):
    """The untimed first start of a persistent request must not reach the counters."""
    path = tmp_path / "bed.csv"
    job = bed("1+1", "--rate", "1gbit", "--csv", path, "--", "--collectives", "bcast",
              "--forms", "all", "--rewrite", "--batches", 2, "--calls", 1)
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert [row["collective"] for row in rows] == ["bcast", "ibcast", "bcast_init"]
    for row in rows:
        volumes = [int(row[f"{side}uplink_bytes"]) for side in ("bound_", "stock_", "")]
        # That start would add a whole vector. On a busy machine TCP resends a few packets.
        assert [volume // MIB for volume in volumes] == [1, 1, 1]
    lag = float(rows[2]["seconds"]) / float(rows[0]["seconds"])
    assert re.search(rf"^auto +persistent +1 .* at most {lag:.2f}$", job.stdout, re.M), str(job)


def test_a_program_sees_its_host_and_the_topology(bed):
    script = ('echo rank $OMPI_COMM_WORLD_RANK '
              '$(grep "^$(hostname) " "$OMPI_MCA_coll_bine_topology_file")')
    job = bed("2+1", "--interleaved", "--ranks-per-host", 2, "--topology", "--program", "--",
              "sh", "-c", script)
    assert sorted(re.findall(r"^rank (.*)$", job.stdout, re.MULTILINE)) == [
        "0 host0 group0", "1 host0 group0", "2 host1 group1", "3 host1 group1",
        "4 host2 group0", "5 host2 group0"]
    assert "MiB over all uplinks" in job.stdout


def test_a_failure_is_passed_on(bed):
    job = bed("1+1", "--", "--algorithms", "bien", check=False)
    assert job.returncode == 2
    assert "'bien'" in job.stderr


def descendants(pid):
    children = [int(child) for task in Path(f"/proc/{pid}/task").iterdir()
                for child in (task / "children").read_text().split()]
    return children + [further for child in children for further in descendants(child)]


def is_running(pid):
    try:
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_a_signal(bed, number):
    command = [*TESTBED, "1+1", "--program", "--", "sh", "-c", "echo ready; exec sleep 100"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          text=True) as process:
        try:
            assert [process.stdout.readline() for _ in range(3)][1:] == 2 * ["ready\n"]
            started = descendants(process.pid)
        finally:
            process.send_signal(number)
    assert process.returncode == (-number if number == signal.SIGKILL else 128 + number)
    # The bed's first process, mpirun, two daemons and two ranks.
    assert len(started) >= 6
    deadline = time.monotonic() + 30
    while any(map(is_running, started)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, started))
    assert not Path("/run/netns/host0").exists() and not Path("/sys/class/net/up0").exists()


def test_the_matrix_on_hosts_with_several_ranks(bed, program):
    job = bed("2+1", "--ranks-per-host", 2, "--interleaved", "--topology", "--program",
              "--mca", "coll_bine_verbose", 1, "--", program("mpi/matrix"),
              "--algorithms", "auto,bine_hier", "--sizes", "4,6", "--shuffle", "--thin", 4)
    assert "topology of 6 ranks: nodes 2+2+2, groups 4+2 (derived)" in job.stderr
    assert re.search(r"^ran allreduce bine_hier [1-9]", job.stdout, re.M), str(job)


@pytest.mark.slow
def test_auto_is_near_the_least_traffic_at_two_levels_at_once(bed, tmp_path):
    for level in ([], ["--count-pods"]):
        bed("2+1+1+2", "--pods", "2+2", *level, "--interleaved", "--topology", "--rate", "1gbit",
            "--csv", tmp_path / "bed.csv", "--", "--batches", 2, "--calls", 1)
        rows = list(csv.DictReader((tmp_path / "bed.csv").read_text().splitlines()))
        assert [int(row["uplink_bytes"]) / int(row["bound_uplink_bytes"]) for row in rows] \
            == pytest.approx([1] * 5, rel=0.1)


def probe(bed, *layout):
    """The hosts of each group that bine-probe finds, and its messages."""
    job = bed(*layout, "--program", "--", harness.built(harness.COMPONENT_DIR / "bine-probe"))
    rows = re.findall(r"^host(\d+) (.*)$", job.stdout, re.M)
    return sorted([int(host) for host, group in rows if group == name]
                  for name in {group for _, group in rows}), job.stderr


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10 if os.environ.get("BINE_TEST_LONG") else 2))
def test_the_probe_recovers_uneven_groups(bed, seed):
    draw = random.Random(seed)
    layout = Layout((draw.randint(2, 6), *(draw.randint(1, 5) for _ in range(draw.randint(1, 4)))),
                    interleaved=seed % 3 != 0)
    groups, _ = probe(bed, layout, *["--interleaved"] * layout.interleaved)
    assert groups == sorted([host.index for host in layout.hosts if host.group == group]
                            for group in range(len(layout.hosts_per_group)))


@pytest.mark.slow
def test_the_probe_finds_nothing_on_a_flat_bed(bed):
    groups, messages = probe(bed, "6")
    assert groups == [] and "found no structure among 6 hosts" in messages


@pytest.mark.slow
def test_the_probe_finds_slow_motion_no_faster_than_it_was_built(bed, mpirun, program, tmp_path):
    """A busy machine can only slow the bed down, so the bounds are on one side."""
    job = bed("1+1", "--ranks-per-host", 2, "--slow-motion", "--program", "--",
              harness.built(harness.COMPONENT_DIR / "bine-probe"), "--model")
    found = {name: int(value)
             for name, value in re.findall(r"coll_bine_(\w+) =? ?(\d+)", job.stdout)}
    assert len(found) == 8 and found["network_latency"] > 900_000
    assert 1 <= found["network_bandwidth"] <= 13 and found["node_bandwidth"] > 13

    settings = tmp_path / "model.conf"
    settings.write_text("".join(re.findall(r"^(?!testbed).*\n", job.stdout, re.M)))
    job = mpirun(2, program("mpi/calls"), "barrier", bine={"fake_nodes": 1, "verbose": 1},
                 options=["--tune", settings])
    assert f"a round costs {found['network_latency'] * found['network_bandwidth'] // 1000} bytes" \
        in job.stderr


@pytest.mark.slow
def test_one_command_times_several_networks(bed, tmp_path):
    job = harness.run(sys.executable, harness.TESTS_DIR / "bench" / "networks.py", "software/vader",
                      "slow-motion/4x4", "--launches", 1, "--csv", tmp_path / "cases.csv", "--",
                      "--collectives", "bcast", "--sizes", 8, "--batches", 1, "--learn", 2)
    assert re.findall(r"^(\S+)(?: +[\d.]+ +[01] [\d.]+ bcast 8){2}$", job.stdout, re.M) \
        == ["software/vader", "slow-motion/4x4"]
    assert len((tmp_path / "cases.csv").read_text().splitlines()) == 1 + 2 * 2
