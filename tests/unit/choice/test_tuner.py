"""The tuner on made-up times; see tuner.c. Its ranks must agree in every call of every scene."""

from collections import namedtuple

import pytest

import harness

# `time` is the mean of all calls so far, with the agreements, where the default takes 1.
State = namedtuple("State", "holder gain time calls_by_other_plans")


@pytest.fixture
def play(program):
    def run(scene):
        """For each of 20 seeds, the states after 200 calls and at the end."""
        outputs = (harness.run(program("unit/tuner"), scene, seed).stdout for seed in range(20))
        return [[State(line.split()[0], *map(float, line.split()[1:]))
                 for line in output.splitlines()] for output in outputs]
    return run


@pytest.mark.parametrize("scene", ["gain", "late-ranks", "hidden-work"])
def test_the_fastest_candidate_holds_after_200_calls(play, scene):
    for early, last in play(scene):
        assert early.holder == last.holder == "knomial"
        assert 1.7 < last.gain < 2.3 and (last.time < 0.6 or scene == "late-ranks")


def test_learning_nothing_adds_under_3_percent_to_1000_calls(play):
    for _, last in play("no-gain"):
        assert last.holder == "auto" and last.calls_by_other_plans > 0 and last.time < 1.03


def test_a_network_that_changes_is_followed(play):
    assert {(early.holder, last.holder) for early, last in play("change")} == {("knomial", "auto")}


@pytest.mark.parametrize("scene", ["cold", "disagreement", "brackets"])
def test_no_other_plan_is_tried(play, scene):
    assert {last.calls_by_other_plans for _, last in play(scene)} == {0}


def test_the_verifier_proves_every_candidate(program):
    assert int(harness.run(program("unit/tuner"), "candidates").stdout) > 5000
