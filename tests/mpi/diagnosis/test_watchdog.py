"""coll_bine_watchdog: one message says who is missing, and the job goes on."""

import re
import threading
import time

import pytest

from jobs import line_of

HEADING = "a collective has waited longer"
# The rank stays away until the message is out, and for as long again as a second one would take.
AFTERWARDS_SECONDS = 1


@pytest.fixture
def watch(program, tmp_path):
    """Runs a scene of waits.c by `start`. Gives the lines of the message."""
    def run(start, scene, form):
        log, release = tmp_path / "log", tmp_path / "release"

        def release_after_the_message():
            deadline = time.monotonic() + 60
            while time.monotonic() < deadline and HEADING not in log.read_text():
                time.sleep(0.05)
            time.sleep(AFTERWARDS_SECONDS)
            release.touch()

        log.touch()
        thread = threading.Thread(target=release_after_the_message, daemon=True)
        thread.start()
        start("sh", "-c", f'exec "$@" 2>> {log}', "sh", program("mpi/diagnosis/waits"), scene, form,
              release)
        thread.join()
        assert log.read_text().count(HEADING) == 1, log.read_text()
        return "\n".join(" ".join(line.split()) for line in log.read_text().splitlines())
    return run


SILENT = "no answer, so computing outside MPI, or stopped"
SCENES = {
    "computing": SILENT,
    "stopped": SILENT,
    "receiving": r"in MPI_Recv, in \w+\(\) at SITE; last made call 2 here, MPI_Bcast",
    "elsewhere": r'waiting in call 1 on "columns", MPI_Bcast, in \w+\(\) at SITE; last made call 2',
}
FUNCTIONS = {"blocking": "MPI_Allreduce", "nonblocking": "MPI_Iallreduce",
             "persistent": "MPI_Allreduce_init"}


def assert_names_the_absent(message, scene, form, waiting, host=r"\S+"):
    activity = SCENES[scene]
    if "SITE" in activity:
        activity = activity.replace("SITE", line_of("waits.c", scene))
    assert re.search(rf'^Call: call 3 on "rows", {FUNCTIONS[form]}, in \w+\(\) at waits.c', message,
                     re.M), message
    assert f"\nAll reached: call 1, MPI_Barrier\nWaiting: ranks {waiting}\n" in message
    assert re.search(rf"^Not arrived: rank 2 \(host {host}\): {activity}", message, re.M), message
    assert message.count("Not arrived") == 1


@pytest.mark.parametrize("scene, form, settings", [
    ("computing", "blocking", {}),
    ("stopped", "nonblocking", {"fake_nodes": "2+3"}),
    pytest.param("receiving", "persistent", {}, marks=pytest.mark.hook),
    pytest.param("elsewhere", "blocking", {"check": 1, "fake_nodes": "2+3"},
                 marks=pytest.mark.hook),
    pytest.param("receiving", "blocking", {"allreduce_algorithm": "fallback"},
                 marks=[pytest.mark.slow, pytest.mark.hook]),
    pytest.param("elsewhere", "nonblocking", {"profile_stock": 1},
                 marks=[pytest.mark.slow, pytest.mark.hook]),
])
def test_the_absent_rank_is_named_and_the_job_goes_on(mpirun, watch, scene, form, settings):
    message = watch(lambda *command: mpirun(5, *command, bine={"watchdog": 1.5} | settings),
                    scene, form)
    if scene == "elsewhere" and 'Call: call 1 on "columns"' in message:
        # Both calls have waited that long, and either may be the one that asks.
        assert re.search(r"^Not arrived: rank 4 .*: in MPI_Iprobe", message, re.M), message
        assert re.search(r'^Other ranks: ranks 0-1 and 3 .* call 3 on "rows"', message, re.M), \
            message
    else:
        assert_names_the_absent(message, scene, form, "0-1 and 3")


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["computing", "stopped",
                                   pytest.param("receiving", marks=pytest.mark.hook)])
def test_the_absent_host_is_named_on_the_test_bed(bed, watch, scene):
    message = watch(lambda *command: bed("3+3", "--mca", "coll_bine_watchdog", 3, "--program", "--",
                                         *command), scene, "blocking")
    assert_names_the_absent(message, scene, "blocking", "0-1 and 3-4", "host2")


def test_short_waits_are_not_reported(mpirun, program):
    job = mpirun(3, program("mpi/profiled"), "late", bine={"watchdog": 20})
    assert job.stderr == ""


@pytest.mark.parametrize("settings, cause", [
    ({"watchdog": "1m"}, "a number of seconds"), ({"watchdog": -1}, "a number of seconds"),
    ({"profile_interval": 5}, "coll_bine_profile_file")])
def test_a_bad_time_is_refused(mpirun, program, settings, cause):
    job = mpirun(1, program("mpi/profiled"), "varied", bine=settings, check=False)
    assert job.returncode != 0 and cause in job.stderr
