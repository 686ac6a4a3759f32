"""`bine doctor` finds what keeps a site from bine's full speed, and gives each remedy."""

import re

import pytest

import harness

pytestmark = pytest.mark.open_mpi

QUICK = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader"}


@pytest.fixture
def doctor(bine_tool, mpirun):
    def run(*options, **env):
        job = harness.run(bine_tool, "doctor", *options, check=False,
                          env=harness.sanitizer_environment() | QUICK | env)
        findings = re.findall(r"^(ok|note|problem) +(.*)\n(?: +Remedy: (.*)\n)?", job.stdout, re.M)
        assert all(remedy for verdict, _, remedy in findings if verdict != "ok"), job
        assert job.returncode == any(verdict == "problem" for verdict, _, _ in findings), job
        return job.stdout, [f"{text} {remedy}" for verdict, text, remedy in findings
                            if verdict == "problem"]
    return run


def test_a_sound_site_has_no_problem(doctor):
    text, problems = doctor()
    assert problems == [] and "The job said" not in text
    for finding in ("is on PATH, as bine was built for", "the job loads the plugin",
                    "bine serves 66 of the 66", "no topology source", "single copy work on"):
        assert finding in text


def test_the_source_of_the_topology_is_named(doctor):
    text, _ = doctor(SLURM_TOPOLOGY_ADDR="core.leaf.node", SLURMD_NODENAME="node",
                     SLURM_TOPOLOGY_ADDR_PATTERN="switch.switch.node")
    assert "topology from SLURM_TOPOLOGY_ADDR: 1 node in 1 group" in text


@pytest.mark.parametrize("settings, problem", [
    ({"coll": "^bine"}, r"does not load the plugin.*bine env"),
    ({"coll_tuned_priority": 90}, r" allreduce .*coll/tuned outranks bine.*coll_tuned_priority"),
    ({"coll_bine_scan_algorithm": "fallback"}, r"get scan iscan scan_init: coll_bine_scan_alg"),
    ({"coll_tuned_use_dynamic_rules": 1, "coll_tuned_bcast_algorithm": 2},
     r"get bcast: .*coll_tuned_bcast_algorithm"),
    ({"coll_bine_priority": -1}, r"serves no call: coll_bine_priority is negative"),
    ({"coll_bine_shm_size": 0}, r"has no shared memory.*coll_bine_shm_size"),
    ({"coll_bine_bcast_radix": "x"}, r"the job failed"),
], ids=lambda value: next(iter(value)) if isinstance(value, dict) else "")
def test_a_setting_that_is_in_the_way_is_named(doctor, settings, problem):
    _, [found] = doctor(**{f"OMPI_MCA_{name}": str(value) for name, value in settings.items()})
    assert re.search(problem, found), found


def test_a_kernel_that_refuses_single_copy_is_found(doctor, kernel_mock):
    _, [found] = doctor("--launcher", f"mpirun -n 2 --oversubscribe -x LD_PRELOAD={kernel_mock}",
                        MOCK_FAULT="no-read", MOCK_RANK="0")
    assert "the kernel refuses single copy" in found and "ptrace_scope" in found


def test_another_open_mpi_on_the_path_is_found(doctor, tmp_path):
    (tmp_path / "ompi_info").write_text("#!/bin/sh\necho Open MPI v3.1.6\n")
    (tmp_path / "ompi_info").chmod(0o755)
    _, [found] = doctor(PATH=f"{tmp_path}:{harness.mpi_environment()['PATH']}")
    assert "Open MPI 3.1.6 is on PATH, but this bine is for" in found


def test_a_launcher_that_fails_is_quoted(doctor):
    text, [found] = doctor("--launcher", "no-such-launcher -n 2")
    assert "the job failed" in found and "no-such-launcher" in text.partition("The job said")[2]


def test_a_rules_file_of_tuned_is_said_to_be_ignored(doctor, tmp_path):
    (tmp_path / "rules").write_text("0\n")
    text, problems = doctor(OMPI_MCA_coll_tuned_use_dynamic_rules="1",
                            OMPI_MCA_coll_tuned_dynamic_rules_filename=str(tmp_path / "rules"))
    assert problems == [] and f"bine ignores coll/tuned's rules in {tmp_path}/rules" in text


@pytest.mark.skipif("coll:han" not in harness.components(), reason="this Open MPI has no coll/han")
def test_han_is_said_to_win_on_two_nodes_though_the_job_has_one(doctor):
    _, [found] = doctor(OMPI_MCA_coll_han_priority="100")
    assert "coll/han" in found and "will win on two nodes" in found


def test_a_launcher_that_starts_jobs_of_one_rank_is_a_problem(doctor, tmp_path):
    launcher = tmp_path / "other-mpiexec"
    launcher.write_text('#!/bin/sh\nmpirun -n 1 "$@" && mpirun -n 1 "$@"\n')
    launcher.chmod(0o755)
    _, [found] = doctor("--launcher", launcher)
    assert "the launcher started several jobs" in found
