"""coll_bine_profile. The only times asserted are those of a rank that sleeps."""

import csv

import pytest

import harness
from registry import COLLECTIVES

HANDED_OVER = {f"{name}_algorithm": "fallback" for name in COLLECTIVES}


@pytest.fixture
def profile(mpirun, program, tmp_path):
    """Runs a scene of profiled.c. Gives the job and the rows of its profile."""
    def run(scene, bine=None, **options):
        job = mpirun(3, program("mpi/profiled"), scene, cwd=tmp_path,
                     bine={"profile_file": "out.csv"} | (bine or {}), **options)
        return job, list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    return run


def only(rows, **cells):
    [row] = [row for row in rows if all(row[name] == str(cells[name]) for name in cells)]
    return row


def table(job):
    return [line.split()[2:] for line in job.stderr.splitlines() if line.startswith("[bine prof")]


def test_calls_are_sorted_into_rows_and_merged_over_ranks(profile):
    job, rows = profile("varied", {"profile": 1, "allreduce_algorithm": "ring",
                                   "reduce_algorithm": "fallback", "fake_nodes": "2+1"})
    only(rows, profile_format=1, job_ranks=3, profiled_ranks=3, collective="allreduce", ranks=3,
         nodes=2, least_bytes=128, mean_bytes=140, most_bytes=152, datatype="dense",
         op="predefined", algorithm="ring", reason="", callers=3, calls=12, in_place_calls=0,
         changed_calls=9, communicators=1)
    only(rows, collective="allreduce", mean_bytes=1200, datatype="pair", in_place_calls=3)
    only(rows, collective="reduce", algorithm="fallback", reason="forced", in_place_calls=3)
    only(rows, collective="bcast", ranks=3, mean_bytes=32, datatype="fine_gaps", in_place_calls=0)
    only(rows, collective="bcast", ranks=3, mean_bytes=2048, datatype="coarse_gaps")
    for power in range(15):
        only(rows, collective="bcast", ranks=2, mean_bytes=2 ** power, callers=2, calls=20,
             changed_calls=0, communicators=6)

    shares = [float(row["share"]) for row in rows]
    assert shares == sorted(shares, reverse=True) and sum(shares) <= 1
    for row in rows:
        least, mean, most = (float(row[f"{name}_seconds"]) for name in ("least", "mean", "most"))
        assert 0 < least <= mean <= most
        assert float(row["share"]) == pytest.approx(
            mean * int(row["callers"]) / 3 / float(row["run_seconds"]), rel=1e-4)
    assert len(table(job)) == len(rows) + 2
    assert [line[8:] for line in table(job) if line[:4] == ["allreduce", "3", "128-152", "4"]] \
        == [["ring"]]
    assert "bine handed 3 over" in job.stderr


@pytest.mark.open_mpi
def test_calls_that_stock_makes_inside_a_call_are_left_out(profile):
    """basic's allreduce is a reduce and a bcast, which pass through bine again."""
    job, rows = profile("varied", HANDED_OVER | {"report": 1}, mca={"coll": "bine,basic"})
    assert job.served("reduce")["fallback"] > 1
    only(rows, collective="reduce", calls=3)
    assert {row["algorithm"] for row in rows} == {"fallback"}
    assert table(job) == []


@pytest.mark.parametrize("bine", [{}, HANDED_OVER], ids=["served", "by libnbc"])
@pytest.mark.hook
def test_a_request_takes_the_time_of_its_start_and_its_waits(profile, bine):
    _, rows = profile("late", bine)
    waited = [only(rows, collective="iallgather", calls=3),
              only(rows, collective="allreduce_init", calls=9)]
    for row in waited:
        assert float(row["most_seconds"]) > 0.02
        assert (row["algorithm"] == "fallback") == bool(bine) and row["algorithm"] != "none"
    assert float(only(rows, collective="ialltoall", calls=3)["least_seconds"]) < 0.3


def test_threads_lose_no_call(profile):
    _, rows = profile("threads")
    for name in ("allreduce", "ibcast"):
        only(rows, collective=name, mean_bytes=40, calls=3 * 4 * 300, communicators=4)


def test_a_profile_that_cannot_be_written_is_printed(mpirun, program):
    job = mpirun(3, program("mpi/profiled"), "varied", bine={"profile_file": "/dev/full"})
    assert "No space left on device" in job.stderr
    assert "\nprofile_format,version," in "\n" + job.stderr


def test_a_profile_on_some_ranks_only_is_refused_instead_of_hanging(mpirun, program):
    command = [program("mpi/profiled"), "varied"]
    job = mpirun(1, *command, ":", "-n", 2, "env", f"{harness.variable('profile')}=1",
                 *command, check=False, mca={"odls_base_sigkill_timeout": 0})
    assert job.returncode != 0 and harness.parameter_name("profile") in job.stderr
