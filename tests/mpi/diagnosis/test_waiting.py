"""What a profile says of waiting. The only times asserted are those of a rank that sleeps."""

import csv
import re
import shutil
import signal

import pytest

import harness
from jobs import line_of


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture
def profile(mpirun, program, tmp_path):
    """Runs a scene of late_rank.c. Gives the job, the profile's first row, and its ranks."""
    def run(scene, bine=None, ranks=4, **options):
        job = mpirun(ranks, program("mpi/diagnosis/late_rank"), scene, "out.ranks.csv",
                     bine={"profile": 1, "profile_file": "out.csv"} | (bine or {}),
                     cwd=tmp_path, **options)
        return job, rows_of(tmp_path / "out.csv")[0], rows_of(tmp_path / "out.ranks.csv")
    return run


def latest(ranks):
    return max(ranks, key=lambda rank: float(rank["late_seconds"]))


@pytest.mark.parametrize("scene, settings", [("late", {}), ("late_root", {}),
                                             ("late", {"profile_stock": 1})])
def test_the_late_rank_and_the_call_site_are_named(profile, scene, settings):
    job, row, ranks = profile(scene, settings)
    slept = max(float(line.split()[1]) for line in job.stdout.splitlines())
    assert (row["cause"], row["late_rank"], row["complete"]) == ("imbalance", "2", "1")
    assert row["call_site"].startswith("solve") and row["call_site"].endswith(
        f"() at {line_of('late_rank.c', scene)}")
    assert row["communicator"] == '\'=rows, "odd"'
    assert (row["algorithm"] == "fallback") == bool(settings)
    assert float(row["waiting_seconds"]) + float(row["moving_seconds"]) == pytest.approx(
        float(row["mean_seconds"]), rel=1e-4)
    assert [rank["rank"] for rank in ranks] == ["0", "1", "2", "3"]
    assert latest(ranks)["rank"] == "2" and float(latest(ranks)["late_seconds"]) > slept / 2
    assert f"waited most for rank 2 (host {row['late_host']}, " in job.stderr
    assert "The main cause is imbalance" in job.stderr
    assert ("Stock served" in job.stderr) == bool(settings)


def test_ranks_that_are_late_in_turn_wait_although_their_totals_are_equal(profile):
    job, row, _ = profile("in_turn")
    assert (row["cause"], row["late_rank"]) == ("imbalance", "")
    assert "The main cause is imbalance" in job.stderr


def test_a_killed_job_leaves_a_profile_that_can_be_replayed(profile, mpirun, bine_bench, tmp_path):
    job, row, ranks = profile("killed", {"profile_interval": 1}, check=False,
                              mca={"odls_base_sigkill_timeout": 0})
    assert job.returncode == (0 if harness.FOR_MPICH else 128) + signal.SIGKILL
    assert (row["collective"], row["complete"]) == ("allreduce", "0")
    assert len(ranks) == int(row["profiled_ranks"])
    assert sorted(path.name for path in tmp_path.glob("*.csv")) == ["out.csv", "out.ranks.csv"]
    assert "bine would" in mpirun(4, bine_bench, "--replay", tmp_path / "out.csv", "--passes", 1,
                                  "--batches", 1).stdout


@pytest.mark.slow
def test_snapshots_pass_through_a_second_level_of_ranks(mpirun, bine_bench, tmp_path):
    mpirun(20, bine_bench, "--collectives", "allreduce,ibcast", "--batches", 2, "--calls", 5,
           cwd=tmp_path, bine={"profile_file": "out", "profile_interval": 0.02})
    assert [int(rank["rank"]) for rank in rows_of(tmp_path / "out.ranks.csv")] == list(range(20))
    assert {(row["callers"], row["complete"]) for row in rows_of(tmp_path / "out")
            if row["collective"] == "allreduce"} == {("20", "1")}


def test_one_setting_profiles_stock(mpirun, program):
    job = mpirun(3, program("mpi/profiled"), "varied", bine={"profile_stock": 1})
    assert re.search(r"ranks' (\d+) calls, bine handed \1 over", job.stderr), str(job)


@pytest.mark.skipif(not shutil.which("gfortran"), reason="needs gfortran")
def test_a_call_site_in_fortran(mpirun, tmp_path):
    source = harness.TESTS_DIR / "programs/mpi/diagnosis/late_rank.f90"
    if harness.run(harness.compiler("mpifort"), "-g", source, "-o", "app", cwd=tmp_path,
                   check=False).returncode:
        pytest.skip("this Open MPI cannot compile Fortran here")
    job = mpirun(2, tmp_path / "app", bine={"profile": 1})
    assert "solve() at late_rank.f90:12" in job.stderr, str(job)
