"""Programs behave with bine as they do with the library alone."""

import shutil
import sys
from pathlib import Path

import pytest

import harness
import mpich
from jobs import REGULAR, assert_bine_served, huge, numbers_after

WITHOUT_BINE = {"coll": "^bine"}

PLACES = pytest.mark.parametrize("nodes", [None, "1"], ids=["one node", "a rank per node"])


@pytest.fixture
def play(mpirun, program, tmp_path):
    def run(ranks, scene, nodes=None, **options):
        return mpirun(ranks, program("mpich/scenes"), scene, cwd=tmp_path,
                      bine={"report": 1, "fake_nodes": nodes}, **options)
    return run


def test_bine_takes_two_communicators_and_reuses_its_own_ids(play):
    ours = play(2, "all_communicators")
    [made] = set(numbers_after("made", ours))
    # Intel MPI's own collectives crash on so many communicators.
    if not mpich.IS_INTEL:
        [most] = set(numbers_after("made", play(2, "all_communicators", mca=WITHOUT_BINE)))
        assert made >= most - 2 > 2000
    # Intel MPI has more context ids than bine, which has given two to the world and to self.
    assert ours.served("allreduce") == {"shm": min(made, 2046) + 4200} \
        | ({"fallback": made - 2046} if made > 2046 else {})


@PLACES
def test_threads_make_communicators_at_once(play, nodes):
    assert sum(play(3, "threads", nodes).served("allreduce").values()) == 300


def test_a_wildcard_receive_gets_no_message_of_bines(play):
    assert_bine_served(play(3, "wildcard", "1"), ["allreduce"])


def test_errors_have_the_librarys_classes_and_reach_the_handler_once(play):
    ours, stock = (play(2, "errors", mca=mca).stdout.splitlines() for mca in ({}, WITHOUT_BINE))
    assert ours == stock and ours[-1].endswith("handled 24")


def test_a_truncation_reaches_the_handler_that_the_library_would_take(play):
    assert play(2, "truncation").served("bcast") == {"shm": 5}


def test_callbacks_of_attributes_run_once_and_may_call_collectives(play):
    job = play(3, "attributes")
    assert (job.stdout.count("copied"), job.stdout.count("deleted")) == (3, 6)
    assert_bine_served(job, ["allreduce"])


@PLACES
def test_arrays_and_large_count_types_have_the_librarys_bytes(play, nodes):
    assert_bine_served(play(2, "types", nodes), ["bcast"])


@PLACES
def test_the_large_count_functions(play, nodes):
    assert_bine_served(play(3, "large_forms", nodes), ["alltoallv", "alltoallw", "ialltoallv"])


@huge
@PLACES
def test_a_count_past_an_int(play, nodes):
    assert_bine_served(play(2, "past_an_int", nodes), ["allreduce"])


def test_an_intercommunicator_is_the_librarys_and_its_merger_bines(play):
    job = play(4, "merger")
    assert job.served("barrier") == {} and job.served("allreduce") == {"shm": 1}


def test_files(play):
    assert_bine_served(play(3, "file"), ["barrier"])


@pytest.mark.skipif(harness.serves_requests(), reason="this library has the hook")
def test_without_the_hook_the_report_says_why_requests_are_handed_over(play):
    [row] = [row for row in play(2, "large_forms").report if row.collective == "ialltoallv"]
    assert (row.algorithm, row.calls) == ("fallback", 3) and "MPIX_Async_start" in row.reason


def test_the_check_names_a_mismatch_of_requests_whoever_serves_them(mpirun, program):
    job = mpirun(5, program("mpi/diagnosis/mistakes"), "op", "nonblocking", bine={"check": 1},
                 check=False)
    assert job.returncode != 0 and "is MPI_Iallreduce with" in job.stderr, str(job)


@pytest.mark.parametrize("interface", [77, 90, 2008])
def test_fortran(mpirun, tmp_path, interface):
    source = harness.TESTS_DIR / "programs/mpich/sums.F90"
    flags = [f"-DINTERFACE={interface}", "-fallow-argument-mismatch", "-w", source, "-o", "sums"]
    if not mpich.PREFIX:
        harness.run(harness.compiler("mpifort"), *flags, cwd=tmp_path)
    elif interface == 77 and Path(mpich.PREFIX, "include/mpif.h").exists():
        harness.run("gfortran", *flags, f"-I{mpich.PREFIX}/include", f"-L{mpich.PREFIX}/lib",
                    "-lmpifort", "-lmpi", cwd=tmp_path)
    else:
        pytest.skip("this library has no Fortran interface of this kind for Debian's gfortran")
    ours = mpirun(4, tmp_path / "sums", bine={"report": 1})
    stock = mpirun(4, tmp_path / "sums", mca=WITHOUT_BINE)
    assert ours.stdout == stock.stdout == " 3.0 4.0 0 3 6 9 3.0 1.0 F 3.0\n"
    assert_bine_served(ours, ["allgather", "allreduce", "barrier", "ibcast", "reduce"])


def test_a_library_that_python_loads_privately(mpirun):
    script = ("import ctypes; mpi = ctypes.CDLL('libmpich.so.12'); ours = ctypes.CDLL(None);"
              "ours.MPI_Init(None, None); ours.MPI_Barrier(0x44000000); ours.MPI_Finalize()")
    assert mpirun(2, sys.executable, "-c", script, bine={"report": 1}).served("barrier") \
        == {"shm": 1}


@pytest.mark.skipif(not mpich.PREFIX or not shutil.which(f"{mpich.PREFIX}/bin/python"),
                    reason="needs mpi4py from conda-forge")
@PLACES
def test_mpi4py(mpirun, nodes):
    command = (f"{mpich.PREFIX}/bin/python", "-m", "mpi4py",
               harness.TESTS_DIR / "programs/mpi/numpy_statistics.py")
    options = {"env": {"OMP_NUM_THREADS": "1"}}
    ours = mpirun(3, *command, bine={"report": 1, "fake_nodes": nodes}, **options)
    assert_bine_served(ours, REGULAR)
    # The script asserts its results, so this shows that they are the library's too.
    assert mpirun(3, *command, mca=WITHOUT_BINE, **options).returncode == 0


def test_a_program_that_is_linked_with_bine(mpirun, plugin, tmp_path):
    harness.run(harness.compiler("mpicc"), f"-I{harness.TESTS_DIR}/programs", "-o", "scenes",
                harness.TESTS_DIR / "programs/mpich/scenes.c", f"-L{plugin.parent}",
                f"-Wl,-rpath,{plugin.parent}", "-lbine_mpich", "-w", cwd=tmp_path)
    job = mpirun(2, tmp_path / "scenes", "wildcard", mca=WITHOUT_BINE, bine={"report": 1})
    assert job.served("allreduce") == {"shm": 100}
