"""The application benchmark's driver, with LAMMPS. Times are never asserted."""

import csv
import shutil
import sys

import pytest

import harness
from apps.profiles import summarise_profile

COMMAND = [sys.executable, harness.TESTS_DIR / "bench" / "applications.py"]

# Spoils the sixth digit of every sum of doubles, but only on bine's side.
WRONG_SUMS = """
#include <mpi.h>
#include <stdlib.h>
int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    int status = PMPI_Allreduce(in, out, count, type, op, comm);
    if (NULL == getenv("OMPI_MCA_coll") && MPI_DOUBLE == type && MPI_SUM == op && 1 == count) {
        *(double *) out *= 1.00001;
    }
    return status;
}
"""


@pytest.fixture
def benchmark(plugin, bine_bench, tmp_path):
    """Runs one round of lammps-rigid on the node, and returns the job and its row."""
    if not shutil.which("lmp"):
        pytest.skip("needs lammps")

    def run(*arguments, **options):
        job = harness.run(*COMMAND, "lammps-rigid", "--only", "node", "--rounds", 1, "--csv",
                          "out.csv", "--mca", "mpi_yield_when_idle", 1, "--mca", "pml", "ob1",
                          *arguments, cwd=tmp_path, **options)
        row, = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
        return job, row
    return run


def test_a_row_has_both_sides_the_profile_and_the_replay(benchmark, tmp_path):
    job, row = benchmark("--keep", "kept", "--mca", "coll_bine_bcast_algorithm", "fallback")
    assert (row["code"], row["status"]) == ("lammps-rigid", "ok")
    assert float(row["speedup"]) == pytest.approx(
        float(row["stock_seconds"]) / float(row["seconds"]), rel=1e-4)
    assert float(row["replay_seconds"]) > 0 and float(row["stock_replay_seconds"]) > 0
    # Each rank calls an allreduce in each of 200 steps, and a bcast for each line of the input.
    assert int(row["calls"]) > 400 and 0.8 < float(row["served_share"]) < 0.99
    assert "geometric mean" in job.stdout
    assert "Loop time" in (tmp_path / "kept/node/lammps-rigid/stock-1/stdout").read_text()


def test_a_wrong_result_is_caught_and_gets_no_time(benchmark, tmp_path):
    (tmp_path / "wrong.c").write_text(WRONG_SUMS)
    harness.run("mpicc", "-shared", "-fPIC", "wrong.c", "-o", "wrong.so", cwd=tmp_path)
    job, row = benchmark("--mca", "mca_base_env_list", f"LD_PRELOAD={tmp_path}/wrong.so",
                         check=False)
    assert job.returncode == 1
    assert "run bine-profiled: wrong result: pe is" in job.stdout, str(job)
    assert (row["status"], row["speedup"]) == ("failed", "")


def test_calls_of_a_lone_rank_do_not_count_as_served_or_not(tmp_path):
    path = tmp_path / "profile.csv"
    path.write_text("run_seconds,collective,ranks,algorithm,calls,share\n"
                    "2,bcast,4,shm,30,0.125\n2,bcast,2,fallback,10,0.25\n"
                    "2,scan,1,fallback,500,0.25\n")
    assert summarise_profile(path) == {
        "calls": 40, "served_share": 0.75, "run_seconds": 2, "collective_share": 0.625,
        "largest_collective": "bcast", "largest_share": 0.375}


@pytest.mark.parametrize("arguments, messages", [
    ("espresso hpcc", ["espresso needs the package quantum-espresso", "hpcc needs the package hpcc",
                       "config/install-packages.sh applications"]),
    ("vasp", ["'vasp': the codes are espresso, "]),
    ("--ranks 1", ["2 ranks or more"]),
])
def test_bad_usage_and_missing_codes(plugin, tmp_path, arguments, messages):
    job = harness.run(*COMMAND, *arguments.split(), env={"PATH": str(tmp_path)}, check=False)
    assert job.returncode == 2
    assert all(message in job.stderr for message in messages), str(job)
