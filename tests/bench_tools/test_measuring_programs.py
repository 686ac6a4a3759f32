"""The single-purpose benchmarks: each side runs what it claims. Times are never asserted."""

import pytest


def table(job):
    """The rows below the titles, by their first word."""
    return {line.split()[0]: line.split()[1:] for line in job.stdout.splitlines()[1:]}


@pytest.mark.parametrize("options, collective", [(["--rewrite"], "alltoall"),
                                                 (["--vector"], "scatterv")])
def test_floor_gives_bine_one_side_of_each_case(mpirun, program, options, collective):
    job = mpirun(2, program("../bench/floor"), *options, collective, 2**20, 2**21,
                 bine={"report": 1})
    assert list(table(job)) == [str(2**20), str(2**21)]
    assert job.served(collective) == {"shm": 15 * (9 + 5)}


def test_overlap_gives_bine_one_side(mpirun, program):
    job = mpirun(2, program("../bench/overlap"), bine={"report": 1, "progress_thread": 1})
    assert list(table(job)) == ["bine", "libnbc"]
    long_calls = [row for row in job.report if row.collective == "iallreduce" and row.bytes >> 20]
    assert [(row.algorithm, row.bytes >> 20) for row in long_calls] == [("shm", 11)]
    for alone, exposed, hidden in table(job).values():
        assert float(hidden.rstrip("%")) \
            == pytest.approx(100 * (1 - float(exposed) / float(alone)), rel=0.05, abs=5)


def test_footprint_counts_bines_memory_which_communicators_do_not_grow(mpirun, program):
    def memfd_mebibytes(communicators, **options):
        job = mpirun(3, program("../bench/footprint"), communicators, check=False, **options)
        if "may_read_map_files" in job.stderr:
            pytest.skip("/proc/self/map_files needs root")
        assert job.returncode == 0, str(job)
        _, memfd, dev_shm, _, _ = map(float, table(job)["3"])
        assert dev_shm > 0
        return memfd

    assert memfd_mebibytes(1) == memfd_mebibytes(60) > 0
    assert memfd_mebibytes(1, mca={"coll": "^bine"}) == 0
