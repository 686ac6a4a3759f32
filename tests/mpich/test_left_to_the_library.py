"""Where bine must leave a process, a job or a communicator to the library."""

import shutil
import sys

import pytest

import harness
import mpich
from jobs import numbers_after, one_for_each_rank


@pytest.fixture
def calls(mpirun, program):
    return lambda *environments, **options: mpirun(
        len(environments), *one_for_each_rank(["env", *environment, program("mpi/calls"), "all"]
                                              for environment in environments), **options)


def test_a_process_that_never_calls_mpi(plugin):
    job = harness.run("cat", "/proc/self/maps", env={"LD_PRELOAD": str(plugin), "BINE_REPORT": "x"})
    assert plugin.name in job.stdout and "libmpi" not in job.stdout and job.stderr == ""


def test_a_serial_stand_in_for_mpi_that_python_loads(plugin, tmp_path):
    (tmp_path / "serial.c").write_text("int MPI_Init(void) { return 7; }"
                                       "int start(void) { return MPI_Init(); }")
    harness.run("gcc", "-shared", "-fPIC", "serial.c", "-o", "serial.so", cwd=tmp_path)
    script = "import ctypes; print(ctypes.CDLL('./serial.so').start())"
    job = harness.run(sys.executable, "-c", script, cwd=tmp_path, env={"LD_PRELOAD": str(plugin)})
    assert (job.stdout, job.stderr) == ("7\n", "")


@pytest.mark.skipif(not shutil.which("mpicc.openmpi"), reason="needs Debian's Open MPI")
def test_under_open_mpi_every_call_goes_through_whole(plugin, tmp_path):
    harness.run("mpicc.openmpi", f"-I{harness.TESTS_DIR}/programs", "-o", "features",
                harness.TESTS_DIR / "programs/mpi/features.c", cwd=tmp_path)
    job = harness.run("mpirun.openmpi", "-n", 5, "--oversubscribe", "--mca", "btl", "self,vader",
                      "-x", f"LD_PRELOAD={plugin}", "-x", "BINE_REPORT=1", "./features", "file",
                      cwd=tmp_path)
    assert job.stderr.count("steps aside") == 1 and job.report == []


@pytest.mark.parametrize("switch", ["MPIR_CVAR_ENABLE_GPU", "MPICH_GPU_SUPPORT_ENABLED",
                                    "I_MPI_OFFLOAD"])
def test_devices_on_one_rank_hand_all_calls_over(mpirun, program, switch):
    def report(**bine):
        return mpirun(2, "sh", "-c", f'{switch}=$PMI_RANK exec "$@"', "sh", program("mpi/calls"),
                      "allreduce", "bcast", bine=bine | {"report": 1}).report
    if switch == "I_MPI_OFFLOAD" and mpich.IS_INTEL:
        pytest.skip("Intel MPI needs a GPU's driver for that")
    assert [(row.algorithm, "on a device" in row.reason) for row in report()] \
        == [("fallback", True)] * 2
    assert [row.algorithm for row in report(host_buffers=1)] == ["shm"] * 2


def test_a_negative_priority_turns_bine_off(mpirun, program):
    assert mpirun(2, program("mpi/calls"), "allreduce",
                  bine={"priority": -1, "report": 1}).stderr == ""


def test_sessions_are_the_librarys(mpirun, program, tmp_path):
    options = {"cwd": tmp_path, "check": False, "timeout": 30, "mca": {"coll": "^bine"}}
    if mpirun(4, program("mpi/sessions"), "with-world", **options).returncode:
        pytest.skip("this library fails the program without bine too")
    (tmp_path / "again").mkdir()
    job = mpirun(4, program("mpi/sessions"), "with-world", bine={"report": 1},
                 cwd=tmp_path / "again")
    assert "collective" in job.stderr and job.served("barrier") == {}


def test_spawned_jobs_and_their_mergers_are_the_librarys(mpirun, program):
    options = {"env": {"UCX_NET_DEVICES": "lo"}, "options": ["-x", "UCX_TLS=self,mm,tcp"]}
    if mpirun(2, program("mpi/spawn"), mca={"coll": "^bine"}, check=False, **options).returncode:
        pytest.skip("this library cannot spawn without bine either")
    job = mpirun(2, program("mpi/spawn"), bine={"report": 1}, **options)
    assert numbers_after("sum", job) == [15] * 5 and job.report == []
    assert job.stderr.count("another job has spawned this one") == 2


@pytest.mark.slow
def test_a_job_in_which_a_rank_lacks_bine_stops_with_a_message(calls):
    job = calls([], ["-u", "LD_PRELOAD"], [], check=False)
    assert job.returncode != 0 and job.stderr.count("only some ranks have loaded") == 1


@pytest.mark.parametrize("name", ["BINE_REPROT", "bine_report"])
def test_an_unknown_variable_gets_one_warning(calls, name):
    assert calls([f"{name}=1"], [f"{name}=1"]).stderr.count(f"no setting named {name},") == 1


@pytest.mark.parametrize("value, is_valid", [("YES", True), (" true\r", True), ("maybe", False)])
def test_a_flag_is_read_as_open_mpi_reads_it(calls, value, is_valid):
    job = calls([], [], bine={"profile": value}, check=False)
    assert (job.returncode == 0) == is_valid == ("Parameter: BINE_PROFILE" not in job.stderr)
    assert ("allreduce" in job.stderr) == is_valid
