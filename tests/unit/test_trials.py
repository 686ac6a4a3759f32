"""The choice between the rings and a single copy, on given times."""

import pytest

import harness


@pytest.fixture
def turns(program):
    return lambda *spells: harness.run(program("unit/hold_trials"), *spells).stdout


def test_a_faster_method_takes_over_after_one_trial(turns):
    assert turns(90, 2000, 1000) == "r" * 16 + "RRCCC" + "c" * 64 + "CCRRR"


def test_a_small_lead_changes_nothing(turns):
    assert "c" not in turns(1000, 1000, 980)


@pytest.mark.parametrize("copy_time", [1100, 2000, 10000])
def test_trying_a_slower_method_costs_about_one_percent(turns, copy_time):
    calls = turns(100000, 1000, copy_time)
    assert 0 < calls.count("C") * (copy_time - 1000) <= 0.011 * len(calls) * 1000


def test_a_change_in_the_machine_is_followed(turns):
    calls = turns(1000, 1000, 2000, 1000, 2000, 1000)
    assert "c" not in calls[:1000] and "r" not in calls[1310:]
