"""The claims of docs/traffic.md, on jobs that ran on Leonardo and LUMI."""

import csv
import functools
import math
import statistics

import pytest

import harness

DATA = harness.SOURCE_DIR.parent / "shared" / "data" / "allocations.csv"

pytestmark = pytest.mark.skipif(not DATA.exists(), reason=f"needs the jobs in {DATA}")


def is_power_of_two(job):
    return int(job["nodes"]).bit_count() == 1


def group_count(job):
    return job["groups"].count("+") + 1


@pytest.fixture(scope="module")
def jobs():
    with DATA.open(newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture(scope="module")
def sample(jobs):
    """The largest job, and every 16th of the distinct ones that have several groups."""
    distinct = {job["groups"]: job for job in jobs if group_count(job) > 1}
    return sorted(distinct.values(), key=lambda job: -int(job["nodes"]))[::16]


@pytest.fixture(scope="module")
def traffic(bine_tool):
    def rows(*words):
        job = harness.run(bine_tool, "traffic", *words, "--csv")
        return list(csv.DictReader(job.stdout.splitlines()))
    return rows


@pytest.fixture(scope="module")
def allreduce_traffic(traffic, jobs):
    @functools.cache
    def by_job(algorithm):
        rows = traffic("allreduce", algorithm, "--allocations", DATA)
        figures = [float(row.pop("global_traffic")) for row in rows]
        assert rows == jobs
        return figures
    return by_job


@pytest.fixture(scope="module")
def savings(allreduce_traffic, jobs):
    """Each job, with the percentage that flat Bine saves against Rabenseifner's."""
    pairs = zip(allreduce_traffic("bine_bandwidth"), allreduce_traffic("rabenseifner"))
    return [(job, 100 * (1 - bine / base) if base else 0) for job, (bine, base) in zip(jobs, pairs)]


def test_reproduces_the_published_percentages(savings):
    errors = [abs(saving - float(job["published_reduction_percent"]))
              for job, saving in savings if is_power_of_two(job)]
    assert len(errors) == 1523 and max(errors) <= 0.1


def test_flat_bine_saves_on_the_other_large_jobs(savings):
    others = [saving for job, saving in savings
              if not is_power_of_two(job) and int(job["nodes"]) >= 32]
    assert len(others) == 222 and statistics.mean(others) >= 9


def test_hierarchical_allreduce_is_at_the_bound_on_every_job(allreduce_traffic, jobs):
    assert allreduce_traffic("bine_hier") == [2 * (group_count(job) - 1) for job in jobs]


@pytest.mark.parametrize("collective",
                         ["allreduce", "bcast", "reduce", "allgather", "reduce_scatter"])
def test_hierarchy_is_at_the_bound_in_few_rounds(traffic, sample, collective):
    crossings = 2 if collective == "allreduce" else 1
    for index, job in enumerate(sample):
        nodes = int(job["nodes"])
        vector = nodes << 20
        has_root = collective in ("bcast", "reduce")
        root = ["--root", index * index % nodes] if has_root else []
        (row,) = traffic(collective, "bine_hier", "--groups", job["groups"], "--bytes", vector,
                         *root)
        assert int(row["between_groups"]) == crossings * (group_count(job) - 1) * vector, job
        assert int(row["rounds"]) <= 4 * math.ceil(math.log2(nodes)) + 3, job
        if has_root:
            assert int(row["busiest_uplink"]) <= vector, job
