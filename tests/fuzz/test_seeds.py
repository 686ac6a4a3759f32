"""The fuzzer's seeds and findings, replayed without it."""

import pytest

import harness
from seeds import SEEDS, write_seeds


@pytest.mark.parametrize("target", SEEDS)
def test_each_seed_is_accepted_or_refused(program, tmp_path, target):
    job = harness.run(program("../fuzz/replay"), target, *write_seeds(target, tmp_path))
    verdicts = [line == "accepted" for line in job.stdout.split()]
    assert dict(zip(SEEDS[target], verdicts)) == SEEDS[target]
