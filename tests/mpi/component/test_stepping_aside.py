"""Calls that bine hands to the component beneath it."""

import pytest

import harness
from jobs import WITHOUT_TOPOLOGY, LOOPBACK, OB1, assert_bine_served, forcing

pytestmark = pytest.mark.open_mpi


@pytest.fixture
def two_hosts(tmp_path):
    """Options for mpirun that start two daemons on this host, which Open MPI takes for two."""
    agent = tmp_path / "agent"
    agent.write_text(f'#!/bin/sh\nexport TMPDIR="{tmp_path}/$1"\nshift\n'
                     'mkdir -p "$TMPDIR" && exec sh -c "$*"\n')
    agent.chmod(0o755)
    if harness.open_mpi_major() < 5:
        options = ["--mca", "plm_rsh_agent", agent, "--mca", "oob_tcp_if_include", "lo",
                   "--mca", "if_base_do_not_resolve", 1]
    else:
        options = ["--prtemca", "plm_ssh_agent", agent, "--prtemca", "prte_if_include", "lo"]
    options = ["--host", "127.0.0.2,127.0.0.3", *options]
    if harness.open_mpi_major() >= 5 \
            and harness.run("mpirun", *options, "-n", 2, "true", check=False).returncode != 0:
        pytest.skip("this mpirun's daemons cannot talk over loopback")
    return options


def test_a_fallback_that_cannot_serve_does_not_call_bine_again(mpirun, program, two_hosts):
    """han gives up on nodes of one rank, but only in its first call."""
    job = mpirun(2, program("mpi/steps"), "allreduce=3", "all=3", "warm", "all=3",
                 options=two_hosts, bine=forcing("fallback", ["allreduce"]),
                 mca=LOOPBACK | {"coll": None, "coll_han_priority": 40})
    assert job.served("allreduce") == {"fallback": 3}
    assert_bine_served(job, ["alltoall"])


def test_bine_is_found_on_other_hosts_without_a_full_modex(mpirun, program, two_hosts):
    job = mpirun(2, program("mpi/steps"), "all=3", options=two_hosts, bine={"report": 1},
                 mca=LOOPBACK | {"pmix_base_async_modex": 1, "pmix_base_collect_data": 0})
    assert_bine_served(job, ["allreduce"])


@pytest.mark.skipif(harness.open_mpi_major() > 4, reason="5.0 keeps collectives' messages in order")
@pytest.mark.parametrize("step", ["dup-overtaking", "set-overtaking"])
def test_a_communicator_whose_messages_may_overtake_is_handed_over(mpirun, program, step):
    job = mpirun(3, program("mpi/steps"), "dup", "all=3", step, "all=3", "all=3",
                 bine={"report": 1}, mca=OB1)
    for collective in WITHOUT_TOPOLOGY:
        rows = [row for row in job.report if row.collective == collective]
        # Stock makes a short allgatherv of a gatherv and a bcast, which come to bine again.
        calls = 4 if collective in ("bcast", "gatherv") else 2
        assert [(row.algorithm, row.calls) for row in rows if "overtaking" in row.reason] \
            == [("fallback", calls)]
        assert any(row.algorithm != "fallback" for row in rows)
