"""Under another Open MPI than it was built for, bine steps aside. All ranks must do alike."""

import re

import pytest

import harness
from jobs import STOCK_IS_RIGHT, forcing, one_for_each_rank

pytestmark = [
    pytest.mark.open_mpi,
    pytest.mark.skipif(harness.IN_OPEN_MPI, reason="only a plugin checks the release")]


@pytest.fixture(scope="module")
def release():
    return re.search(r"^ompi:version:full:(.*)", harness.run("ompi_info", "--parsable").stdout,
                     re.M)[1]


@pytest.fixture(scope="module")
def run_as(mpirun, program, tmp_path_factory):
    library = harness.compile_mock("other_release", tmp_path_factory.mktemp("release"))

    def run(claimed, coll, **env):
        return mpirun(3, program("mpi/calls"), "all", bine=forcing("bine"),
                      mca=STOCK_IS_RIGHT | {"coll": coll},
                      options=["-x", f"LD_PRELOAD={library}"],
                      env={"CLAIMED_RELEASE": claimed} | env)
    return run


def test_the_same_release_is_served(run_as, release):
    job = run_as(release, None)
    assert job.served("allreduce") == {"bine": 1}
    assert "Built for" not in job.stderr


@pytest.mark.parametrize("claimed, coll", [("{}0", None), ("{}0", "bine,tuned"), ("9.0.0", None)])
def test_another_release_gets_one_message_and_runs_without_bine(run_as, release, claimed, coll):
    claimed = claimed.format(release)
    job = run_as(claimed, coll)
    assert job.report == []
    assert job.stderr.count(f"Built for: Open MPI v{release}\n") == 1, job
    assert f"Running:   Open MPI v{claimed}\n" in job.stderr


@pytest.mark.parametrize("name, coll",
                         [("ompi_communicator_t", "bine,tuned"), ("opal_list_t", None)])
def test_another_layout_gets_one_message_and_runs_without_bine(run_as, release, name, coll):
    job = run_as(release, coll, GROWN_CLASS=f"{name}_class")
    assert job.report == []
    [(built, running)] = re.findall(
        rf"Structure: {name}\n  Built for: (\d+) bytes\n  Running:   (\d+) bytes", job.stderr)
    assert int(running) == int(built) + 8


@pytest.mark.parametrize("absent", [{0}, {2}, {0, 2}], ids=str)
@pytest.mark.parametrize("mca", [{}, {"pmix_base_async_modex": 1, "pmix_base_collect_data": 0}],
                         ids=["usual", "direct modex"])
def test_a_job_stops_with_a_message_if_some_ranks_lack_the_plugin(mpirun, program, absent, mca):
    command = [program("mpi/calls"), "all"]
    without = ["env", f"OMPI_MCA_mca_base_component_path={harness.system_component_dir()}"]
    job = mpirun(3, *one_for_each_rank([without * (rank in absent) + command for rank in range(3)]),
                 mca=mca | {"coll": None}, check=False, timeout=60)
    assert job.returncode != 0 and "Only some ranks of this job have loaded" in job.stderr, job
    assert {int(rank) for rank in re.findall(r"Without bine: rank (\d+)", job.stderr)} <= absent
