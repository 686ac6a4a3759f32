"""Tuning during the run, on made-up times; see learning.c. Rank 0's sends show what it runs."""

import re

import pytest

from jobs import LOOPBACK, OB1, numbers_after

pytestmark = pytest.mark.open_mpi

# With these prices the model's first choice is a flat tree.
WIDE = {"fake_nodes": 1, "network_overhead": 1, "report": 1}
FLAT, BINOMIAL = 7, 3


@pytest.fixture
def learn(mpirun, program):
    def run(steps, options=(), check=True, **bine):
        # libfabric connects by the clock, and would wait for ever on one that stands still.
        return mpirun(8, program("mpi/learning"), *steps.split(), bine=WIDE | bine, mca=OB1,
                      options=options, check=check)
    return run


def test_all_forms_follow_what_blocking_calls_have_learnt(learn):
    job = learn("message=1000 calls=13 show calls=184 show")
    assert numbers_after("sends", job) == [FLAT] * 3 + [BINOMIAL] * 3
    assert re.search(r"^\[bine learnt\] bcast of ranks=8:nodes=8:bytes=0-2047: "
                     r"binomial_tree was 133% faster than knomial$", job.stderr, re.M), job


def test_an_ibcast_of_one_int_in_mixed_types_takes_one_algorithm_on_all_ranks(learn):
    job = learn("message=1000 calls=200 mixed")
    assert "binomial_tree" in job.served("bcast") and job.served("ibcast") == {"knomial": 1}


def test_a_network_that_changes_is_followed(learn):
    job = learn("message=1000 calls=200 show leaf=100000 calls=1000 show")
    assert numbers_after("sends", job) == [BINOMIAL] * 3 + [FLAT] * 3


@pytest.mark.parametrize("setting", [{"adapt": 0}, {"bcast_rules": "auto"}, {"bcast_radix": 8},
                                     {"bcast_algorithm": "flattree"}], ids=str)
def test_nothing_is_learnt_against_a_setting(learn, setting):
    job = learn("message=1000 calls=200 show", **setting)
    assert numbers_after("sends", job) == [FLAT] * 3 and "learnt] bcast" not in job.stderr


def test_saved_rules_serve_the_next_runs_first_call_and_are_saved_again(learn, tmp_path):
    path = tmp_path / "rules.conf"
    learn("message=1000 calls=200", save_rules=path)
    saved = path.read_text()
    assert "binomial_tree:ranks=8:nodes=8:bytes=0-2047\n" in saved
    job = learn("show", options=["--tune", path], save_rules=path)
    assert numbers_after("sends", job) == [BINOMIAL] * 3
    assert path.read_text() == saved and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("setting, message", [
    ({"save_rules": "/nonexistent/rules.conf"}, "No such file or directory"),
    ({"adapt": 3}, "a number from 0 to 2"),
    ({"network_latency": "2us"}, "a whole number, without a unit"),
    ({"node_bandwidth": -1}, "a whole number, without a unit"),
], ids=str)
def test_a_bad_setting_stops_the_job_at_its_start(learn, setting, message):
    job = learn("show", check=False, **setting)
    assert job.returncode != 0 and job.stderr.count(message) == 1 and "sends" not in job.stdout


def test_dear_messages_make_the_first_tree_narrow(learn):
    assert numbers_after("sends", learn("show", network_overhead=5000)) == [BINOMIAL] * 3


@pytest.mark.parametrize("mca, prices", [(OB1, (16384, 2048, 4000)),
                                         (LOOPBACK, (25000, 3125, 65440))], ids=["sm", "tcp"])
def test_the_model_follows_the_transport(mpirun, program, mca, prices):
    job = mpirun(2, program("mpi/calls"), "barrier", bine={"fake_nodes": 1, "verbose": 1}, mca=mca)
    assert "a round costs {} bytes and a message {}; eager up to {}".format(*prices) in job.stderr


@pytest.mark.parametrize("collective", ["allgatherv", "reduce_scatter"])
def test_calls_without_an_empty_block_let_the_ranks_agree(learn, collective):
    assert f"learnt] {collective} " in learn(f"message=1000 {collective}=200").stderr
    assert "learnt]" not in learn(f"message=1000 empty {collective}=200").stderr


@pytest.mark.parametrize("overhead, algorithms", [(5000, {"bine_hier", "simple"}), (1, {"simple"})])
def test_an_alltoallv_is_tuned_only_where_its_default_needs_all_ranks(mpirun, program, overhead,
                                                                      algorithms):
    job = mpirun(6, program("mpi/calls"), "--count", 3, "--repeat", 20, "barrier", "--repeat", 1,
                 *["alltoallv", "ialltoallv", "barrier"] * 20,
                 bine={"fake_nodes": "3+3", "network_overhead": overhead, "adapt_restlessly": 1,
                       "report": 1})
    assert set(job.served("alltoallv")) == set(job.served("ialltoallv")) == algorithms
