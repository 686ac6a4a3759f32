"""The choice between the rings and a single copy, on given times."""

import pytest

import harness


@pytest.fixture
def turns(program):
    def run(methods, *spells, usual=0):
        return harness.run(program("unit/hold_trials"), methods, usual, *spells).stdout
    return run


def test_the_fastest_method_takes_over_after_one_trial(turns):
    assert turns(2, 90, 2000, 1000) == "a" * 16 + "AABBB" + "b" * 64 + "BBAAA"
    assert turns(3, 96, 3000, 2000, 1000) == "a" * 16 + "AABBBCCC" + "c" * 64 + "CCAAABBB"


def test_the_rings_need_a_clear_lead_over_a_usual_single_copy(turns):
    assert "a" not in turns(2, 1000, 880, 1000, usual=1)
    assert "b" not in turns(2, 1000, 800, 1000, usual=1)[16:]


def test_a_small_lead_changes_nothing(turns):
    assert "b" not in turns(2, 1000, 1000, 980)


@pytest.mark.parametrize("other_time", [1100, 2000, 10000])
def test_trying_a_slower_method_costs_about_one_percent(turns, other_time):
    calls = turns(2, 100000, 1000, other_time)
    assert 0 < calls.count("B") * (other_time - 1000) <= 0.011 * len(calls) * 1000


def test_a_change_in_the_machine_is_followed(turns):
    calls = turns(2, 1000, 1000, 2000, 1000, 2000, 1000)
    assert "b" not in calls[:1000] and "a" not in calls[1310:]
