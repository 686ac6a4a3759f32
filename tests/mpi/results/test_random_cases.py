"""Random calls against the local model. Each seed stands for one job: its placement and cases."""

import os
import random

import pytest

import harness
from jobs import ABOVE_SELF, FORMS, SPINNING, scores

# A warm communicator spends half of them on one call.
CASES_PER_COMMUNICATOR = 50
CASES_PER_JOB = 1000
FIRST_SEED = int(os.environ.get("BINE_TEST_SEED", 1))
CASES = int(os.environ.get("BINE_TEST_CASES", 6 * CASES_PER_JOB))
SEEDS = range(FIRST_SEED, FIRST_SEED + -(-CASES // CASES_PER_JOB))


def draw_layout(dice, ranks, inner, outer):
    return "/".join(",".join(str(dice.randint(0, most)) for _ in range(ranks))
                    for most in (inner, outer))


def draw_job(seed):
    """The number of ranks, and the parameters that are fixed for a job: bine's, and others."""
    dice = random.Random(seed)
    if seed % 6 == 3:
        return 2, {}, SPINNING
    ranks = dice.randint(3, 9)
    # Single copy needs a core for each rank, so some jobs pretend to have them.
    bine = {"shm_cores": dice.choice([1, ranks]), "cache_size": dice.choice(["0", "64k", "64m"]),
            "cart_is_torus": dice.randint(0, 1)}
    if seed % 2 == 0:
        # Two or three nodes with sockets. In two of three such jobs, groups in larger ones.
        ranks = dice.randint(6, 12)
        bine["fake_nodes"] = draw_layout(dice, ranks, inner=1, outer=dice.randint(1, 2))
        if seed % 6 != 2:
            bine["fake_groups"] = draw_layout(dice, ranks, inner=dice.randint(1, 2), outer=1)
    return ranks, bine, {}


def cases_run(job):
    """A persistent case is started twice."""
    return sum((score.served + score.skippable + score.unfit)
               // (2 if score.collective.endswith("_init") else 1) for score in scores(job))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_cases(mpirun, program, seed):
    # pytest shows this after a failure.
    print(f"to repeat: BINE_TEST_SEED={seed} BINE_TEST_CASES={CASES_PER_JOB}")
    ranks, bine, mca = draw_job(seed)
    job = mpirun(ranks, program("mpi/random_cases"), seed,
                 CASES_PER_JOB // CASES_PER_COMMUNICATOR, CASES_PER_COMMUNICATOR,
                 *FORMS, "--warm", "--pending", bine=bine | {"report": 1}, mca=ABOVE_SELF | mca,
                 timeout=600)
    assert cases_run(job) == CASES_PER_JOB
    assert len({row.algorithm for row in job.report}) > 10


def test_any_six_seeds_cover_a_pair_a_node_and_hierarchies():
    jobs = [draw_job(seed) for seed in range(FIRST_SEED, FIRST_SEED + 6)]
    kinds = [(ranks > 2, "fake_nodes" in bine, "fake_groups" in bine) for ranks, bine, _ in jobs]
    assert sorted(kinds) \
        == [(False, False, False), *[(True, False, False)] * 2, (True, True, False),
            *[(True, True, True)] * 2]


@pytest.mark.skipif(not harness.SANITIZER, reason="needs LeakSanitizer: config/test-sanitized.sh")
def test_ten_thousand_communicators_leak_nothing(mpirun, program, plugin):
    # Preloaded, the plugin is still there to be named in the report, among Open MPI's own leaks.
    options = ["-x", f"LD_PRELOAD={harness.SANITIZER}:{plugin}",
               "-x", "ASAN_OPTIONS=detect_leaks=1:exitcode=0"]
    job = mpirun(3, program("mpi/random_cases"), 1, 10000, 2, *FORMS, options=options,
                 bine={"fake_nodes": "2+1", "report": 1}, mca=ABOVE_SELF, timeout=1800)
    assert cases_run(job) == 20000
    assert job.stderr.count("ERROR: LeakSanitizer") == 3, str(job)
    assert [leak for leak in job.stderr.split("\n\n") if "coll_bine/" in leak] == []
