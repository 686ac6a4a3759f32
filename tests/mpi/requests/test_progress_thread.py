"""coll_bine_progress_thread; see requests/threads.c."""

import re

import pytest

from jobs import ROOMY, SPINNING, assert_bine_served, numbers_after

pytestmark = pytest.mark.hook

WARNING = "coll_bine_progress_thread has no effect"
THREAD = {"progress_thread": 1, "report": 1} | ROOMY


@pytest.fixture
def requests(program):
    return program("mpi/requests/requests")


@pytest.mark.parametrize("ranks, nodes, mca", [(2, None, SPINNING), (4, "2+2", {})],
                         ids=["one node", "faked nodes"])
def test_a_long_call_finishes_while_the_program_is_outside_mpi(mpirun, requests, ranks, nodes, mca):
    job = mpirun(ranks, requests, "--threads", "overlaps", mca=mca,
                 bine=THREAD | {"fake_nodes": nodes})
    assert_bine_served(job, ["iallreduce", "allreduce_init"])
    assert WARNING not in job.stderr


def test_the_thread_sleeps_when_nothing_is_pending(mpirun, requests):
    job = mpirun(2, requests, "--threads", "thread_sleeps", bine=THREAD)
    assert_bine_served(job, ["iallreduce", "allreduce_init"])
    assert len(numbers_after("threads", job)) == 2


@pytest.mark.parametrize("nodes", [None, "1+1"], ids=["one node", "faked nodes"])
def test_the_thread_keeps_a_duplicates_calls_apart_from_the_programs(mpirun, requests, nodes):
    job = mpirun(2, requests, "--threads", "idup_beside_thread",
                 bine=THREAD | {"fake_nodes": nodes})
    assert_bine_served(job, ["iallreduce"])


@pytest.mark.open_mpi
def test_a_low_thread_level_gets_one_warning_whose_remedy_works(mpirun, requests):
    job = mpirun(3, requests, "advances_elsewhere", bine=THREAD)
    assert_bine_served(job, ["iallreduce"])
    assert job.stderr.count(WARNING) == 1, str(job)

    remedy = re.search(r'pass "(.+)" to mpirun', job.stderr)[1].split()
    job = mpirun(2, requests, "overlaps", bine=THREAD, options=remedy)
    assert_bine_served(job, ["iallreduce", "allreduce_init"])
    assert WARNING not in job.stderr
