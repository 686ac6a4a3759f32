"""The component inside Open MPI: selection, the rest of MPI, errors and memory."""

import pytest

import harness
from jobs import (ABOVE_SELF, REGULAR, STOCK_IS_RIGHT, forcing, numbers_after,
                  pml_allocates_nothing, skip_unreliable_truncation)


@pytest.mark.parametrize("coll, parameters", [
    ("bine,tuned", {"report": 1}),
    ("bine,tuned", forcing("bine")),
    (None, forcing("bine")),
], ids=["listed", "listed and forced", "unlisted"])
@pytest.mark.hook
def test_the_rest_of_mpi_works(mpirun, program, tmp_path, coll, parameters):
    if not any(name.startswith("io:") for name in harness.components()):
        pytest.skip("this Open MPI has no MPI-IO")
    job = mpirun(5, program("mpi/features"), tmp_path / "file", bine=parameters, mca={"coll": coll})
    assert job.served("allreduce")
    if "allreduce_algorithm" in parameters:
        assert set(job.served("allreduce")) == {"bine"}


def test_bine_alone_is_a_complete_list(mpirun, program):
    job = mpirun(3, program("mpi/calls"), "all", bine=forcing("bine"), mca={"coll": "bine"})
    assert all(job.served(collective) == {"bine": 1} for collective in REGULAR)


def test_shared_memory_is_set_up_without_the_module_underneath(mpirun, program):
    """coll/basic's allreduce calls the communicator's reduce, which is bine's again."""
    job = mpirun(2, program("mpi/calls"), "reduce", bine=forcing("shm", ["reduce"]),
                 mca={"coll": "bine"})
    assert job.served("reduce") == {"shm": 1}


@pytest.mark.open_mpi
def test_supplying_components_can_be_turned_off(mpirun, program):
    """This reads the ranks' own log, since 4.1.4 may lose help messages on their way to mpirun."""
    job = mpirun(2, program("mpi/calls"), "bcast", bine={"supply_components": 0},
                 mca={"coll_base_verbose": 9}, check=False)
    assert job.returncode != 0
    selected = {line.split("selecting")[1].split(",")[0].strip()
                for line in job.stderr.splitlines() if "comm_select: selecting" in line}
    assert "tuned" in selected and "basic" not in selected


@pytest.mark.parametrize("mca", [{"coll": "^bine"}, {"coll_bine_priority": -1},
                                 {"coll_bine_priority": 1}],
                         ids=["excluded", "off", "below tuned"])
@pytest.mark.open_mpi
def test_bine_can_be_kept_out(mpirun, program, mca):
    job = mpirun(3, program("mpi/calls"), "all", bine=forcing("bine") | {"strict": 0},
                 mca=STOCK_IS_RIGHT | mca)
    assert job.report == []


def test_one_rank_is_served_too(mpirun, program):
    job = mpirun(1, program("mpi/calls"), "all", bine=forcing("bine"), mca=ABOVE_SELF)
    assert job.served("allreduce") == job.served("alltoall") == {"bine": 1}


def test_a_pml_error_reaches_the_caller(mpirun, program):
    skip_unreliable_truncation()
    job = mpirun(2, program("mpi/truncation"), bine=forcing("bine_latency", ["allreduce", "bcast"]))
    assert set(job.served("bcast")) == set(job.served("allreduce")) == {"bine_latency"}


@pytest.mark.parametrize("ranks", [4, 5])
@pml_allocates_nothing
@pytest.mark.hook
def test_a_repeated_call_allocates_nothing(mpirun, plugin, program, ranks):
    job = mpirun(ranks, program("mpi/allocations"))
    assert numbers_after("first", job)[0] > 0, "the program cannot see the component's allocations"
