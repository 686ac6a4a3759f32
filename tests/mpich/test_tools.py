"""The tools in a build for MPICH."""

import csv
import shlex

import pytest

import harness
import mpich


@pytest.fixture
def launcher(plugin):
    return lambda preloads=(plugin,): shlex.join(
        map(str, mpich.launcher(harness.BUILD_DIR, 2, {}, preloads)))


def test_env_preloads_the_library_once_and_first(bine_tool):
    script = f'eval "$({bine_tool} env)"; eval "$({bine_tool} env)"; echo "$LD_PRELOAD"'
    first, second = harness.run("sh", "-c", script, env={"LD_PRELOAD": "libm.so.6"}) \
        .stdout.strip().split(":")
    assert first.endswith("/lib/libbine_mpich.so") and second == "libm.so.6"


def test_the_doctor_says_what_bine_serves(bine_tool, launcher):
    text = harness.run(bine_tool, "doctor", "--launcher", launcher()).stdout
    assert f"bine serves {66 if harness.serves_requests() else 22} of the 66" in text
    assert "single copy work on" in text and "The job said" not in text


def test_the_doctor_finds_a_job_without_the_library(bine_tool, launcher):
    job = harness.run(bine_tool, "doctor", "--launcher", launcher(()), check=False)
    assert job.returncode == 1 and "does not load libbine_mpich.so" in job.stdout


def test_the_benchmarks_stock_side_is_the_librarys(mpirun, bine_bench):
    job = mpirun(2, bine_bench, "--collectives", "allreduce", "--algorithms", "ring", "--sizes", 64,
                 "--batches", 2, "--calls", 5, "--csv", "-", bine={"report": 1})
    [row] = csv.DictReader(job.stdout.splitlines())
    assert (row["status"], row["ran"]) == ("ok", "ring")
    assert set(job.served("allreduce")) == {"ring"}


def test_saved_rules_and_the_model_are_lines_for_the_shell(mpirun, program, tmp_path):
    rules = "flattree:bytes=-1k"
    mpirun(2, program("mpi/calls"), "bcast", cwd=tmp_path,
           bine={"save_rules": "saved", "bcast_rules": rules})
    model = mpirun(2, harness.COMPONENT_DIR / "bine-probe", "--model").stdout
    (tmp_path / "model").write_text(model)
    script = '. ./saved; . ./model; echo "$BINE_BCAST_RULES" "$BINE_NODE_LATENCY"'
    saved, latency = harness.run("sh", "-ec", script, cwd=tmp_path).stdout.split()
    assert saved == rules and int(latency) > 0


@pytest.mark.slow
@pytest.mark.hook  # MPICH 4.0's own collectives crash in it
def test_accept_passes(bine_tool, launcher, tmp_path):
    job = harness.run(bine_tool, "accept", "--launcher", launcher(), "--budget", 60, "-o", "page",
                      cwd=tmp_path)
    assert job.stdout.startswith("PASS: bine works on 2 ranks on 1 node")
    assert "export BINE_NODE_LATENCY=" in (tmp_path / "page").read_text()


@pytest.mark.skipif(mpich.IS_INTEL, reason="the bed starts only Hydra over UCX")
def test_on_the_test_bed(bed, tmp_path):
    bed("1+1", "--ranks-per-host", 2, "--topology", "--csv", tmp_path / "out", "--",
        "--collectives", "bcast", "--sizes", "256k", "--batches", 1, "--calls", 2)
    [row] = csv.DictReader((tmp_path / "out").read_text().splitlines())
    assert row["ran"] == "bine_hier"
    assert "libbine_mpich.so" in bed("1", "--program", "--", "printenv", "LD_PRELOAD").stdout


@pytest.mark.skipif(mpich.IS_INTEL, reason="the bed starts only Hydra over UCX")
@pytest.mark.parametrize("priority", [90, -1], ids=["on", "switched off"])
def test_a_job_on_several_hosts_ends(bed, program, priority):
    """MPICH 4.0 alone hangs in MPI_Finalize in most runs of this."""
    job = bed("1+1+1", "--ranks-per-host", 2, "--mca", "coll_bine_priority", priority,
              "--program", "--", program("mpich/scenes"), "uneven_end", timeout=60)
    assert "6 ranks" in job.stdout and job.stderr == ""
