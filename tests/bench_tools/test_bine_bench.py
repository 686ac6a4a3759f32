"""bine-bench: what it runs, checks and writes. How long anything takes is never asserted."""

import csv
import os
import pty
import re
import subprocess
from statistics import geometric_mean

import pytest

import harness
from registry import COLLECTIVES, REGULAR

ROOTED = ["bcast", "gather", "gatherv", "reduce", "scatter", "scatterv"]

# Released: later columns may follow these, but these stay.
COLUMNS = """format version ranks nodes collective bytes algorithm segment_bytes status reason
    batches calls seconds seconds_q1 seconds_q3 stock_seconds stock_seconds_q1 stock_seconds_q3
    speedup speedup_q1 speedup_q3 counted_sum counted_max stock_counted_sum stock_counted_max
    radix rewrite ran datatype op in_place changing_counts fresh_calls communicators""".split()

BRIEF = ["--batches", 3, "--calls", 2]
# The warm-up call, and BRIEF's.
BRIEF_CALLS = 1 + 3 * 2


@pytest.fixture
def bench(mpirun, bine_bench, tmp_path):
    """Runs a brief benchmark. Gives the job and the rows of its CSV."""
    def run(ranks, arguments, budget=BRIEF, **options):
        path = tmp_path / "results.csv"
        job = mpirun(ranks, bine_bench, *budget, *arguments.split(), "--csv", path, **options)
        return job, list(csv.DictReader(path.read_text().splitlines()))
    return run


@pytest.fixture(scope="module")
def with_spy(tmp_path_factory):
    """mpirun's options that preload spy.c."""
    library = harness.compile_mock("spy", tmp_path_factory.mktemp("spy"))
    return ["-x", f"LD_PRELOAD={library}"]


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def complaints(job):
    return [line for line in job.stderr.splitlines() if line.startswith("bine-bench: ")]


def test_every_collective_is_timed_and_right(bench):
    job, rows = bench(3, "--algorithms all --sizes 12,96k")
    assert {row["collective"] for row in rows if row["algorithm"] == "auto"} == set(COLLECTIVES)
    assert {row["status"] for row in rows} == {"ok", "skipped"}
    assert list(rows[0])[:len(COLUMNS)] == COLUMNS
    assert set(columns(rows, "format", "ranks", "nodes", "rewrite")) == {("1", "3", "1", "0")}
    for row in (row for row in rows if row["status"] == "ok"):
        assert (row["batches"], row["calls"], row["counted_sum"]) == ("3", "2", "")
        for figure in ("seconds", "stock_seconds", "speedup"):
            lower, median, upper = (float(row[figure + part]) for part in ("_q1", "", "_q3"))
            assert 0 < lower <= median <= upper
    assert "\033" not in job.stdout + job.stderr


def test_each_algorithm_serves_its_own_calls_and_stock_none(bench):
    job, rows = bench(4, "--collectives allreduce --algorithms BINE_latency,bine_bandwidth "
                         "--sizes 4k", bine={"report": 1})
    assert columns(rows, "algorithm") == [("bine_latency",), ("bine_bandwidth",)]
    assert job.served("allreduce") == {"bine_latency": BRIEF_CALLS, "bine_bandwidth": BRIEF_CALLS}
    assert rows[0]["stock_seconds"] == rows[1]["stock_seconds"]


@pytest.mark.parametrize("rewrite", ["", "--rewrite"])
def test_every_form_is_right_and_bine_serves_only_its_own_side(bench, rewrite):
    """Even under a libnbc that outranks it. A batch starts each request once before its time."""
    job, rows = bench(3, f"--forms Nonblocking,persistent --algorithms shm --sizes 1212 {rewrite}",
                      bine={"report": 1}, mca={"coll_libnbc_priority": 100})
    assert columns(rows, "collective", "status", "rewrite") == [
        (form, "ok", str(int(bool(rewrite)))) for name in COLLECTIVES
        for form in (f"i{name}", f"{name}_init")]
    for name in COLLECTIVES:
        requests = 1 + 3 * (2 if name in ROOTED else 1)
        assert job.served(f"i{name}")["shm"] == BRIEF_CALLS
        assert job.served(f"{name}_init") == {"shm": BRIEF_CALLS + requests}
    assert [line.split()[:3] for line in job.stdout.splitlines()[-2:]] == [
        ["all", form, str(len(COLLECTIVES))] for form in ("nonblocking", "persistent")]


def test_forms_can_be_named_one_by_one(bench):
    _, rows = bench(2, "--collectives IAlltoallv,alltoallv_init,bcast,ialltoallv --sizes 8")
    assert columns(rows, "collective", "status") == [
        ("ialltoallv", "ok"), ("alltoallv_init", "ok"), ("bcast", "ok")]


def test_rewriting_gives_every_call_new_input_and_checks_its_result(bench, with_spy):
    """The second call is the first of a batch, whose result the next call overwrites."""
    job, rows = bench(2, "--collectives allreduce --sizes 1k --rewrite", options=with_spy,
                      env={"SPY_INPUTS": "1", "SPY_SPOIL": "bine", "SPY_ONLY_CALL": "2"},
                      check=False, mca={"odls_base_sigkill_timeout": 0})
    inputs = re.findall(r"^input (\w+) (\d+)$", job.stderr, re.MULTILINE)
    assert [side for side, _ in set(inputs)].count("stock") == BRIEF_CALLS
    assert [side for side, _ in set(inputs)].count("bine") == BRIEF_CALLS
    assert columns(rows, "status", "reason") == [("wrong", "bine gave a wrong result")]


def spied_allreduces(job, side):
    """Each is (communicator, count, size, extent, commutes, in place)."""
    return [tuple(map(int, line.split()[2:])) for line in job.stderr.splitlines()
            if line.startswith(f"allreduce {side} ")]


@pytest.mark.parametrize("arguments, described", [
    ("--datatype double --op max --in-place --changing-counts", (8, 8, 1, 1)),
    ("--datatype Vector --in-place --rewrite --changing-counts", (4096, 7168, 1, 1)),
    ("--datatype strided --op noncommutative --fresh 2", (8, 16, 0, 0)),
    ("--datatype double_int --communicators 4 --rewrite", (12, 16, 1, 0)),
    ("--datatype struct --changing-counts", (12, 16, 1, 0)),
    ("--op noncommutative --in-place", (4, 4, 0, 1)),
])
def test_every_collective_is_right_in_each_variant(bench, with_spy, arguments, described):
    job, rows = bench(3, f"--forms blocking,persistent --sizes 50k {arguments}", options=with_spy,
                      env={"SPY_ARGUMENTS": "1"})
    for row in rows:
        is_fixed = row["collective"].endswith("_init") and row["changing_counts"] == "1"
        assert row["status"] == ("skipped" if is_fixed else "ok"), row
    for side in ("bine", "stock"):
        assert {call[2:] for call in spied_allreduces(job, side)} == {described}


@pytest.mark.parametrize("arguments", [
    "--datatype double --in-place", "--datatype struct --sizes 12",
    "--datatype vector --changing-counts --sizes 16k"])
def test_a_wrong_result_is_found_in_each_variant(bench, with_spy, arguments):
    _, rows = bench(2, f"--collectives allreduce --sizes 1k {arguments}", options=with_spy,
                    env={"SPY_SPOIL": "bine"}, check=False, mca={"odls_base_sigkill_timeout": 0})
    assert columns(rows, "reason") == [("bine gave a wrong result",)]


def test_counts_run_through_the_octave_and_communicators_take_turns(bench, with_spy):
    job, _ = bench(2, "--collectives allreduce --sizes 400 --changing-counts --rewrite "
                      "--communicators 7", budget=["--batches", 3, "--calls", 17],
                   options=with_spy, env={"SPY_ARGUMENTS": "1"})
    calls = spied_allreduces(job, "bine")[7:]
    assert calls == spied_allreduces(job, "stock")[7:]
    assert sorted(call[1] for call in calls) == list(range(50, 101))
    assert sorted(call[0] for call in calls[:7]) == list(range(7))


def test_fresh_communicators_stay_on_their_side(bench, with_spy):
    job, _ = bench(2, "--collectives allreduce --sizes 8 --fresh 3", options=with_spy,
                   env={"SPY_ARGUMENTS": "1"}, bine={"report": 1})
    for side in ("bine", "stock"):
        assert [call[0] for call in spied_allreduces(job, side)] == [
            life + 1 for life in range(BRIEF_CALLS) for _ in range(3)]
    assert sum(job.served("allreduce").values()) == 3 * BRIEF_CALLS


def test_the_algorithm_that_auto_ran_is_named(bench):
    job, rows = bench(2, "--collectives bcast --algorithms auto,fallback --sizes 8,1k,4k "
                         "--changing-counts",
                      bine={"bcast_rules": "knomial:bytes=-8/bine:bytes=-3500/fallback"})
    assert [row["ran"] for row in rows[:4]] == ["knomial", "fallback", "bine", "fallback"]
    assert rows[4]["ran"] == "fallback+bine"
    assert " knomial\n" in job.stdout


def test_four_lengths_an_octave(bench):
    _, rows = bench(2, "--collectives bcast --sizes 4k:10k/4")
    assert [int(row["bytes"]) for row in rows] == [4096, 4868, 5792, 6888, 8192, 9740]


def test_bine_is_measured_under_a_peer_of_higher_priority(bench):
    job, _ = bench(2, "--collectives bcast --algorithms bine_latency --sizes 8",
                   bine={"report": 1}, mca={"coll_tuned_priority": 100})
    assert job.served("bcast") == {"bine_latency": BRIEF_CALLS}


def test_sizes_mean_what_they_mean_to_the_component(bench):
    job, rows = bench(3, f"--collectives {','.join(REGULAR)} --algorithms bine --sizes 1200",
                      bine={"report": 1})
    assert [row["collective"] for row in rows] == REGULAR
    for row in rows:
        size = 0 if row["collective"] == "barrier" else 1200
        served = [line.bytes for line in job.report
                  if line.collective == row["collective"] and line.algorithm != "fallback"]
        assert (int(row["bytes"]), served) == (size, [size * BRIEF_CALLS])


def test_ranges_and_rounding(bench):
    _, rows = bench(3, "--collectives bcast,allgather --sizes 1k,4:16,64:5k:8")
    sizes = {name: [int(row["bytes"]) for row in rows if row["collective"] == name]
             for name in ("bcast", "allgather")}
    assert sizes == {"bcast": [4, 8, 16, 64, 512, 1024, 4096],
                     "allgather": [12, 60, 504, 1020, 4092]}


def test_an_algorithm_that_cannot_serve_is_skipped_with_the_reason(bench):
    job, rows = bench(3, "--collectives bcast,allgather --algorithms bine_send --sizes 12")
    reason = "the number of ranks is not a power of two"
    assert columns(rows, "collective", "status", "reason", "speedup") == [
        ("allgather", "skipped", reason, "")]
    assert f"skipped: {reason}" in job.stdout


def test_segment_sizes(bench):
    arguments = "--collectives allreduce --algorithms bine,fallback --sizes 64k"
    job, rows = bench(2, arguments + " --segment-sizes 0,4k")
    assert columns(rows, "algorithm", "segment_bytes") == [
        ("bine", "0"), ("bine", "4096"), ("fallback", "0")]
    assert "bine/4k" in job.stdout
    _, rows = bench(2, arguments, bine={"allreduce_segment_size": "8k"})
    assert columns(rows, "algorithm", "segment_bytes") == [("bine", "8192"), ("fallback", "0")]


def test_radices(bench):
    arguments = "--collectives bcast --algorithms knomial,bine --sizes 8"
    job, rows = bench(2, arguments + " --radix 2,8")
    assert columns(rows, "algorithm", "radix") == [
        ("knomial", "2"), ("knomial", "8"), ("bine", "0")]
    assert "knomial/r8" in job.stdout


@pytest.mark.parametrize("bine, nodes, statuses", [
    ({"fake_nodes": "1+1", "cart_dims": "2"}, "2", ["skipped", "ok"]),
    ({"shm_directory": "missing", "cart_dims": "2x2"}, "1", ["skipped", "skipped"]),
])
def test_eligibility_follows_the_allocation(bench, bine, nodes, statuses):
    _, rows = bench(2, "--collectives bcast --algorithms shm,bine_cart --sizes 8", bine=bine)
    assert columns(rows, "nodes", "status") == [(nodes, status) for status in statuses]


def test_a_time_budget_and_its_summary(bench):
    job, rows = bench(2, "--collectives bcast,reduce --sizes 8,1k", budget=["--time", 0.001])
    assert all(int(row["batches"]) >= 5 for row in rows)
    speedups = [float(row["speedup"]) for row in rows]
    label, cases, _, *figures = job.stdout.splitlines()[-1].split()
    assert (label, cases) == ("all", "4")
    assert [float(figure) for figure in figures] == pytest.approx(
        [min(speedups), max(speedups), geometric_mean(speedups)], abs=0.006, rel=1e-4)


def test_both_sides_see_the_same_roots_and_take_turns(bench, with_spy):
    job, _ = bench(6, "--collectives bcast --sizes 8", options=with_spy, env={"SPY_ROOTS": "1"})
    calls = re.findall(r"^root (\w+) (\d+)$", job.stderr, re.MULTILINE)[2:]
    roots = {side: [int(root) for name, root in calls if name == side]
             for side in ("bine", "stock")}
    assert roots["bine"] == roots["stock"]
    assert sorted(roots["bine"]) == list(range(6))
    assert [side for side, _ in calls[::2]] == ["stock", "bine", "bine", "stock", "stock", "bine"]


@pytest.mark.parametrize("side", ["bine", "stock"])
def test_a_wrong_result_gets_no_figure(bench, with_spy, side):
    spoilt = "allgather,allreduce,alltoall,bcast,gather,reduce,reduce_scatter,scatter"
    job, rows = bench(3, f"--collectives {spoilt},barrier --sizes 120", check=False,
                      budget=["--batches", 3, "--calls", 1], options=with_spy,
                      env={"SPY_SPOIL": side})
    assert columns(rows[:-1], "status", "reason", "speedup") == 8 * [
        ("wrong", f"{side} gave a wrong result", "")]
    assert rows[-1]["status"] == "ok"
    assert (job.returncode, complaints(job)) == (1, ["bine-bench: wrong results in 8 of 9 cases"])


def test_progress_is_shown_on_a_terminal(plugin, bine_bench):
    raw = ["--output", ":raw"] if harness.open_mpi_major() >= 5 else []
    reader, terminal = pty.openpty()
    with os.fdopen(reader, "rb", buffering=0) as screen, os.fdopen(terminal, "wb") as stderr:
        table = subprocess.check_output(
            ["mpirun", "-n", "2", "--oversubscribe", "--mca", "btl", "self,vader", *raw, bine_bench,
             "--collectives", "bcast", "--sizes", "8,1k", "--batches", "1"],
            stdin=subprocess.DEVNULL, stderr=stderr,
            env=harness.mpi_environment() | harness.sanitizer_environment() | {"TERM": "xterm"},
            timeout=120)
        stderr.close()
        assert b"[2/2] bcast 1k" in screen.read(4096)
    assert b"bcast" in table and b"\033" not in table


def test_help_and_version_need_no_launcher(bine_bench):
    assert "--segment-sizes" in harness.run(bine_bench, "--help").stdout
    assert re.fullmatch(r"bine-bench \d+\.\d+\.\d+\n", harness.run(bine_bench, "--version").stdout)


@pytest.mark.parametrize("arguments, message", [
    ("--collectives bcast,alreduce", "unknown collective 'alreduce'. Valid names: all, allgather"),
    ("--collectives bcast --algorithms bine_send", "'bine_send'. Valid names: all, auto, fallback"),
    ("--forms async", "unknown form 'async'. Valid names: all, blocking"),
    ("--forms all --collectives ibcast", "ibcast names a form already; with --forms, write bcast"),
    ("--tune rules --collectives bcast,reduce,bcast_init", "cannot tune both bcast and bcast_init"),
    ("--tune rules --forms all", "all forms follow coll_bine_allgather_rules"),
    ("--sizes 8,,16", "--sizes '': expected a size"),
    ("--sizes -8", "--sizes '-8': expected a size"),
    ("--sizes 8:16:2:2", "expected a size"),
    ("--sizes 1m:8", "a range must rise"),
    ("--sizes 0:8", "a range must rise"),
    ("--sizes 8:1m:1", "factor of a range must be 2 or more"),
    ("--sizes 8:1m/17", "the number after / must be from 1 to 16"),
    ("--datatype real", "unknown datatype 'real'. Valid names: uint32, double, vector"),
    ("--datatype vector --op sum", "MPI does not define --op sum on --datatype vector"),
    ("--fresh 2 --communicators 2", "choose one of --fresh and --communicators"),
    ("--sizes 5g", "the largest size is 4g"),
    ("--segment-sizes 4x", "--segment-sizes '4x'"),
    ("--radix 2,1", "--radix '1': expected 0, or a number from 2 to 64"),
    ("--budget 5", "--budget needs --tune"),
    ("--tune rules --time 5", "--tune takes --budget"),
    ("--time nan", "expected a positive number of seconds"),
    ("--batches 0", "expected a whole number from 1"),
    ("--calls 1.5", "expected a whole number from 1"),
    ("--sizes", "--sizes needs a value"),
    ("--fast", "unknown option '--fast'"),
    ("bcast", "unexpected argument 'bcast'"),
    ("", "needs 2 ranks or more"),
])
def test_bad_usage(bine_bench, arguments, message):
    job = harness.run(bine_bench, *arguments.split(), check=False)
    assert (job.returncode, job.stdout) == (2, "")
    assert message in job.stderr


@pytest.mark.parametrize("arguments, mca, status, message", [
    ("--algorithms bien", {}, 2, "the algorithm 'bien'"),
    ("--csv missing/out.csv", {}, 1, "cannot write missing/out.csv: No such file"),
    ("--csv /dev/full", {}, 1, "cannot write"),
    ("--counters missing", {}, 1, "cannot read the counter missing"),
    ("", {"coll": "^bine"}, 1, "coll/bine is not loaded"),
    ("", {"coll": None, "coll_bine_priority": -1}, 1, "negative coll_bine_priority"),
])
def test_a_job_complains_once(mpirun, bine_bench, tmp_path, arguments, mca, status, message):
    job = mpirun(3, bine_bench, "--collectives", "barrier", *BRIEF, *arguments.split(), mca=mca,
                 cwd=tmp_path, check=False)
    assert job.returncode == status
    assert [message in line for line in complaints(job)] == [True]
