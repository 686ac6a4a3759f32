"""bine-bench --replay. profile_format_1.csv is a stored profile: never regenerate it."""

import csv
import re

import pytest

import harness

STORED = harness.TESTS_DIR / "released" / "profile_format_1.csv"
BRIEF = ["--passes", 2, "--batches", 1, "--calls", 2]
ROW = {"profile_format": 1, "profiled_ranks": 2, "run_seconds": 2.5, "collective": "allreduce",
       "ranks": 2, "nodes": 1, "least_bytes": 800, "mean_bytes": 800, "most_bytes": 800,
       "datatype": "dense", "op": "predefined", "algorithm": "shm", "callers": 2, "calls": 2000,
       "in_place_calls": 0, "changed_calls": 0, "communicators": 1, "mean_seconds": 0.5}


def sized(size):
    return {f"{name}_bytes": size for name in ("least", "mean", "most")}


def profile_text(*changes, separator=","):
    return "".join(separator.join(map(str, row)) + "\n"
                   for row in [ROW, *((ROW | change).values() for change in changes)])


@pytest.fixture
def replay(mpirun, bine_bench, tmp_path):
    """Replays a profile's text. Gives the job and the rows of its CSV."""
    def run(ranks, text, words=BRIEF, **options):
        (tmp_path / "in.csv").write_bytes(text.encode())
        path = tmp_path / "out.csv"
        job = mpirun(ranks, bine_bench, "--replay", "in.csv", *words, "--csv", path, cwd=tmp_path,
                     mca={"odls_base_sigkill_timeout": 0}, **options)
        return job, list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []
    return run


def preloading(name, directory):
    library = harness.compile_mock(name, directory)
    return ["-x", f"LD_PRELOAD={library}"]


def test_a_replay_makes_the_calls_that_were_profiled(replay, tmp_path):
    """The replay is itself profiled, which sees bine's side."""
    def kinds(text):
        return {tuple(row[name] for name in ("collective", "ranks", "datatype", "op"))
                + (row["in_place_calls"] == row["calls"], int(row["mean_bytes"]).bit_length())
                for row in csv.DictReader(text.splitlines()) if int(row["least_bytes"]) > 4}
    _, rows = replay(3, STORED.read_text(), bine={"profile_file": "again.csv"})
    assert {row["status"] for row in rows} == {"ok"}
    assert len(rows) == len(STORED.read_text().splitlines())
    # The benchmark's coarse type begins at 4 KiB.
    assert kinds(STORED.read_text()) - kinds((tmp_path / "again.csv").read_text()) == {
        ("bcast", "3", "coarse_gaps", "", False, 12)}


def test_counts_types_and_communicators_follow_the_row(replay, tmp_path):
    row = {"least_bytes": 8192, "mean_bytes": 12288, "most_bytes": 16383, "op": "noncommutative",
           "changed_calls": 1500, "in_place_calls": 2000, "communicators": 3}
    job, _ = replay(2, profile_text(row, sized(8192) | {"datatype": "coarse_gaps", "op": "user"}),
                    words=["--passes", 1, "--batches", 1, "--calls", 200],
                    options=preloading("spy", tmp_path), env={"SPY_ARGUMENTS": "1"})
    calls = [tuple(map(int, line.split()[2:])) for line in job.stderr.splitlines()
             if line.startswith("allreduce stock")]
    assert {call[2:] for call in calls} == {(8, 8, 0, 1), (4096, 7168, 1, 0)}
    counts = [8 * call[1] for call in calls if call[2] == 8]
    assert len(set(counts)) == 200 and 8192 <= min(counts) and max(counts) <= 16384
    assert sum(counts) / len(counts) == pytest.approx(12288, rel=0.02)
    assert {call[0] for call in calls} == {0, 1, 2}


def test_the_total_adds_up_and_rows_that_cannot_run_are_named(replay):
    job, rows = replay(2, profile_text(
        {}, {"collective": "ibcast", "op": "", "calls": 10, "callers": 1},
        {"ranks": 4, "mean_seconds": 0.1}, {"collective": "allshuffle", "mean_seconds": 0.05},
        sized(0) | {"algorithm": "none", "mean_seconds": 0.04},
        sized(5 << 30) | {"mean_seconds": 0.01}), words=["--passes", 1, "--batches", 1])
    *parts, total = rows
    assert [(row["collective"], row["calls"], row["reason"]) for row in rows] == [
        ("allreduce", "1000", ""), ("ibcast", "5", ""),
        ("allreduce", "1000", "the communicator has more ranks than this job"),
        ("allshuffle", "1000", "this release does not know the collective"),
        ("allreduce", "1000", "the calls moved no data"),
        ("allreduce", "1000", "the calls are longer than 4g"), ("total", "1005", "")]
    own, stock = (float(total[name]) for name in ("seconds", "stock_seconds"))
    assert own == pytest.approx(sum(float(row["seconds"]) for row in parts[:2]), rel=1e-4)
    assert float(total["speedup"]) == pytest.approx(stock / own, rel=1e-4)
    assert float(total["saved_seconds"]) == pytest.approx(stock - own, abs=1e-4 * (stock + own))
    assert job.stdout.count("not replayed: ") == 4
    assert "Not replayed: 4 of 6 rows, with 21.1% of the profile's time" in job.stdout
    assert re.search(r"bine would (save|cost) the job \S+ s, or \S+% of the \S+ s that it takes on",
                     job.stdout)


def test_smaller_communicators_span_nodes_as_in_the_profile(replay):
    _, rows = replay(4, profile_text({"nodes": 1}, {"nodes": 2, "mean_seconds": 0.1}),
                     bine={"fake_nodes": "2+2", "allreduce_rules": "ring:nodes=2/bine:nodes=1"})
    assert [row["ran"] for row in rows] == ["bine", "ring", ""]


def test_a_wrong_result_gives_no_total(replay, tmp_path):
    job, rows = replay(2, profile_text(sized(4)), options=preloading("spy", tmp_path),
                       env={"SPY_SPOIL": "bine"}, check=False)
    assert [(row["status"], row["speedup"]) for row in rows] == 2 * [("wrong", "")]
    assert job.returncode == 1 and "would" not in job.stdout


def test_a_spreadsheets_copy_reads_like_the_original(replay):
    text = profile_text({"collective": " AllReduce ", "run_seconds": "2,5"}, separator=";")
    _, rows = replay(2, "\ufeffOur solver\r\n\r\n" + text.upper().replace("\n", "\r\n"))
    assert [(row["collective"], row["run_seconds"], row["status"]) for row in rows] == [
        ("allreduce", "2.5", "ok"), ("total", "2.5", "ok")]


@pytest.mark.parametrize("text, message", [
    (profile_text({"profile_format": 2}), "in.csv:2: profile_format 2 is unknown"),
    (profile_text({}, {"calls": "2.000"}), "in.csv:3: calls is '2.000', not a whole number"),
    (profile_text({}, {"run_seconds": 3}), "replay one run at a time"),
    (profile_text({"ranks": 3}), "no row could be replayed"),
    ("format,bytes\n1,8\n", "profile_format"),
])
def test_a_bad_profile_is_refused_with_the_cause(replay, text, message):
    job, _ = replay(2, text, check=False)
    assert job.returncode == 1 and job.stderr.count(message) == 1


@pytest.mark.parametrize("arguments, message", [
    ("--replay in.csv --sizes 8", "takes its calls from the profile, and no --sizes"),
    ("--replay in.csv --algorithms ring", "--replay runs auto"),
    ("--passes 3", "--passes needs --replay"),
])
def test_bad_usage(bine_bench, arguments, message):
    job = harness.run(bine_bench, *arguments.split(), check=False)
    assert job.returncode == 2 and message in job.stderr


def test_the_saving_is_the_calls_times_their_gain(replay, tmp_path):
    """By model_clock.c, stock takes 10 us and `auto` 1,000 us."""
    job, [_, total] = replay(2, profile_text({"mean_seconds": 1.2}),
                             options=preloading("model_clock", tmp_path))
    assert [float(total[name]) for name in ("stock_seconds", "seconds", "saved_seconds_q3")] \
        == pytest.approx([0.01, 1, -0.99])
    assert "bine would cost the job 0.99 s, or 65.6% of the 1.51 s that it takes on" in job.stdout


@pytest.mark.parametrize("algorithm, verdict", [
    ("shm", "cost the job 0.5 s, or 25% of the 2 s that it takes on stock.\nSome calls took"),
    ("fallback", "cost the job 0.99 s, or 39.6% of the 2.5 s that it takes on stock.\nThe quart")])
def test_a_share_is_of_the_run_on_stock(replay, tmp_path, algorithm, verdict):
    """The row had 0.5 s, so leaving the side that was profiled cannot gain more."""
    job, _ = replay(2, profile_text({"algorithm": algorithm}),
                    options=preloading("model_clock", tmp_path))
    assert verdict in job.stdout


def test_a_row_agrees_with_itself_and_no_job_saves_all_its_time(replay):
    job, rows = replay(2, profile_text({"run_seconds": 1e-6, "mean_seconds": 1e-6},
                                       sized(80000) | {"run_seconds": 1e-6, "mean_seconds": 0}),
                       words=["--passes", 4, "--batches", 1, "--calls", 1])
    for row in rows:
        own, stock = float(row["seconds"]), float(row["stock_seconds"])
        assert float(row["speedup"]) == pytest.approx(stock / own, rel=1e-4)
        assert float(row["saved_seconds"]) == pytest.approx(stock - own, abs=1e-4 * (stock + own))
    shares = re.findall(r"save the job .* or (\S+)%", job.stdout)
    assert "bine would" in job.stdout and all(float(share) <= 100 for share in shares)


def test_tuning_that_finds_no_rule_says_so(mpirun, bine_bench, tmp_path):
    (tmp_path / "in.csv").write_text(profile_text({}))
    job = mpirun(2, bine_bench, "--replay", "in.csv", "--tune=rules", "--algorithms", "auto",
                 "--segment-sizes", 0, cwd=tmp_path, options=preloading("model_clock", tmp_path))
    assert "there is no rule to use" in job.stdout and "Use it" not in job.stdout


def test_tuning_writes_rules_for_the_mix_alone(mpirun, bine_bench, replay, tmp_path):
    """model_clock.c takes an element for 4 bytes. Ring wins in the form with less time."""
    text = profile_text({}, {"collective": "iallreduce", "mean_seconds": 0.4},
                        sized(100000) | {"mean_seconds": 0.3}, sized(8000) | {"ranks": 3},
                        {"ranks": 4, "mean_seconds": 0})
    (tmp_path / "in.csv").write_text(text)
    job = mpirun(3, bine_bench, "--replay", "in.csv", "--tune=rules", "--budget", 20, cwd=tmp_path,
                 options=preloading("model_clock", tmp_path))
    assert (tmp_path / "rules").read_text().split()[-1].split("/") == [
        "recursive_exchange:ranks=2:nodes=1:bytes=512-1023:op=commutative:radix=2",
        "ring:ranks=2:nodes=1:bytes=64k-131071:op=commutative:segment=8k"]
    assert re.findall(r"not tuned: (.*)  ", job.stdout) == [
        "it shares its rule with a row above", "the communicator has more ranks than this job"]
    _, rows = replay(3, text, options=["--tune", "rules"])
    assert [row["ran"] for row in rows if row["ranks"] == "2"] == [
        "recursive_exchange", "recursive_exchange", "ring"]
