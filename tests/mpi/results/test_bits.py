"""A reduction gives one answer, in every form and whichever way its data travels; see bits.c."""

import pytest

from jobs import assert_bine_served, in_all_forms

pytestmark = pytest.mark.hook

REDUCTIONS = ("allreduce", "reduce", "reduce_scatter", "reduce_scatter_block", "scan", "exscan")


@pytest.fixture
def bits(mpirun, program):
    def run(ranks, *options, **bine):
        job = mpirun(ranks, program("mpi/bits"), *options, ranks, bine=bine | {"report": 1})
        assert_bine_served(job, in_all_forms(*REDUCTIONS))
        assert len(digests(job)) == ranks * len(REDUCTIONS)
        return job
    return run


def digests(job):
    return sorted(line for line in job.stdout.splitlines() if line.startswith("digest"))


@pytest.mark.parametrize("ranks, nodes", [(2, None), (4, None), (4, "2+2")])
def test_nans_and_signed_zeros_do_not_change_as_a_communicator_warms_up(bits, ranks, nodes):
    job = bits(ranks, "--ties", fake_nodes=nodes)
    assert len({line.split()[-1] for line in digests(job) if " allreduce " in line}) == 1


@pytest.mark.parametrize("ranks, nodes", [(4, None), (6, "3+3")])
def test_sums_are_the_same_beside_60_live_communicators(bits, ranks, nodes):
    assert digests(bits(ranks, "--hold", fake_nodes=nodes)) \
        == digests(bits(ranks, fake_nodes=nodes))


@pytest.mark.parametrize("ranks, nodes", [(4, None), (6, "3+3")])
def test_sums_are_the_same_without_shared_memory(bits, ranks, nodes):
    shared, unshared = bits(ranks, fake_nodes=nodes), bits(ranks, fake_nodes=nodes, shm_size=0)
    assert digests(shared) == digests(unshared)
    for collective in () if nodes else in_all_forms(*REDUCTIONS):
        assert set(shared.served(collective)) == {"shm"}
        assert all(row.algorithm == "one_node" and "no shared memory" in row.reason
                   for row in unshared.report if row.collective == collective)


@pytest.mark.parametrize("ranks, nodes", [(5, "1"), (6, "3+3")])
def test_switches_of_the_tuner_change_no_bit(bits, ranks, nodes):
    assert digests(bits(ranks, "--ties", fake_nodes=nodes, adapt_restlessly=1)) \
        == digests(bits(ranks, "--ties", fake_nodes=nodes, adapt=0))


def test_they_do_at_level_2(mpirun, program):
    job = mpirun(5, program("mpi/bits"), 5, check=False,
                 bine={"fake_nodes": 1, "adapt": 2, "adapt_restlessly": 1})
    assert job.returncode != 0 and "other bits in call" in job.stderr


PLACEMENTS = [{"fake_nodes": "3"}, {"fake_nodes": "round-robin:3", "shm_size": 0},
              {"fake_nodes": "1+2/3+1+2", "fake_groups": "4+2", "allreduce_segment_size": "1k"}]


@pytest.mark.slow
def test_reproducible_mode_has_one_digest_where_auto_has_several(bits):
    jobs = [bits(6, reproducible=1, **placement) for placement in ({}, *PLACEMENTS)]
    assert all(digests(job) == digests(jobs[0]) for job in jobs)
    assert all(set(job.served(call)) == {"reproducible"}
               for job in jobs for call in in_all_forms(*REDUCTIONS) if call != "iallreduce")
    assert digests(bits(6, **PLACEMENTS[0])) != digests(bits(6, **PLACEMENTS[1]))


def test_reproducible_mode_overrules_tuning_and_says_so(mpirun, program):
    job = mpirun(3, program("mpi/calls"), "allreduce", "reduce", "scan", "bcast",
                 mca={"coll_tuned_use_dynamic_rules": 1, "coll_tuned_scan_algorithm": 1},
                 bine={"reproducible": 1, "report": 1, "allreduce_algorithm": "fallback",
                       "reduce_rules": "binomial", "bcast_algorithm": "NTSL"})
    assert job.stderr.count("ignores the algorithms") == 1
    assert [list(job.served(name)) for name in ("allreduce", "reduce", "scan", "bcast")] \
        == [["reproducible"]] * 3 + [["NTSL"]]
