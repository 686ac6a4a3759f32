"""Every algorithm through the real engine, with threads for ranks; see programs/engine/main.c."""

import os
import re

import pytest

import harness
import registry

TRIALS = int(os.environ.get("BINE_TEST_ENGINE_TRIALS", 8))
LINE = re.compile(r"^(\S+): (\d+) calls, (\d+) repeats, (\d+) messages by the host: ok$", re.M)


@pytest.mark.parametrize("collective", registry.COLLECTIVES)
def test_every_algorithm_is_right_under_delays(program, collective):
    job = harness.run(program("engine/run_engine"), collective, 1, TRIALS, timeout=60 + 10 * TRIALS)
    names, calls, repeats, messages = zip(*LINE.findall(job.stdout))
    assert list(names) == ["auto"] + [row["name"] for row in registry.rows()
                                      if row["collective"] == collective]
    # A forced algorithm serves a call or fails it, so these calls prove that each one ran.
    assert "0" not in calls and set(repeats) != {"0"} and set(messages) != {"0"}, job.stdout


@pytest.mark.parametrize("algorithm", ["allreduce:ring", "allgather:bruck"])
def test_a_plan_that_is_compiled_in_parts(program, algorithm):
    assert LINE.search(harness.run(program("engine/run_engine"), algorithm, 1, 64).stdout)


def test_a_lost_message_is_noticed(program):
    job = harness.run(program("engine/run_engine"), "allreduce:ring", 1, TRIALS, "lossy",
                      check=False)
    assert job.returncode == 1 and "wrong result" in job.stdout, str(job)
