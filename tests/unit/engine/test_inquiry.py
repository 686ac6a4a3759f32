"""The watchdog's inquiry among 100,000 simulated ranks, half of which are in the call."""

import pytest

import harness

RANKS = 100_000


def inquire(program, scene):
    counts, *lines = harness.run(program("engine/inquiry"), scene, RANKS).stdout.splitlines()
    words = counts.split()
    return dict(zip(words[::2], map(int, words[1::2]))), lines


@pytest.mark.parametrize("scene, silent, absent", [
    ("none", 0, 0), ("one", 1, 0), ("leaving", 0, 0), ("third", 16666, 0), ("all", 49999, 0),
    ("scattered", 0, 49999)])
def test_every_rank_is_counted_once_in_a_few_lines(program, scene, silent, absent):
    counts, lines = inquire(program, scene)
    assert [counts[name] for name in ("waiting", "silent", "absent", "outsiders")] == [
        RANKS // 2 - silent - absent, silent, absent, RANKS // 2]
    assert len(lines) <= 10 and max(map(len, lines)) < 200
    assert counts["ticks"] <= 100


def test_one_silent_rank_is_named_and_no_rank_sends_to_many(program):
    counts, lines = inquire(program, "one")
    assert lines[0].startswith("  Waiting:     ranks 0-7")
    assert lines[1] == ("  Not arrived: rank 8 (host n0000): no answer, so computing outside MPI, "
                        "or stopped")
    assert counts["busiest"] <= 200
