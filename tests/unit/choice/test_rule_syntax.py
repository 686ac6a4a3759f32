"""The syntax of coll_bine_COLLECTIVE_rules. It is stable: what passes here must go on passing."""

import pytest

import harness

EVERY_FIELD = ("shm:nodes=1:bytes=-4k/recursive_exchange:ranks=4-8:nodes=2-:radix=3/"
               "ring:bytes=64k-1m:segment=32k:op=commutative:optional/fallback:ranks=16")


@pytest.fixture
def match(program):
    """For each call, given as "RANKS,NODES,BYTES": its "RULE ALGORITHM SEGMENT RADIX"."""
    return lambda rules, *calls, collective="allreduce": harness.run(
        program("unit/match_rules"), collective, rules, *calls).stdout.splitlines()


def test_the_first_rule_that_matches_decides(match):
    assert match(EVERY_FIELD, "4,1,4096", "4,2,8", "8,8,65536", "9,9,65536", "16,1,1048576",
                 "16,1,1048577") == [
        "1 shm 0 0", "2 recursive_exchange 0 3", "2 recursive_exchange 0 3", "3 ring 32768 0",
        "3 ring 32768 0", "4 fallback 0 0"]


def test_other_calls_are_left_to_auto(match):
    calls = ("4,1,4097", "3,3,8", "9,9,65535", "17,17,1048577")
    assert match(EVERY_FIELD, *calls) == match("", *calls)


def test_auto_keeps_its_algorithm_and_takes_a_segment_size(match):
    algorithm = match("", "8,8,1048576")[0].split()[1]
    assert match("auto:segment=5k/ring", "8,8,1048576") == [f"1 {algorithm} 5120 0"]


def test_bytes_are_those_of_the_whole_vector(match):
    assert match("bruck:bytes=4k", "4,1,4096", collective="allgather") == ["1 bruck 0 0"]


def test_an_optional_rule_passes_on_what_it_cannot_serve(match):
    assert match("pair:optional/bruck", "4,1,48", "3,1,48", collective="allgather") == [
        "1 pair 0 0", "2 bruck 0 0"]


@pytest.mark.parametrize("text", [
    "RING:Bytes=64K-1M:SEGMENT=32K", "lr:segment=32768:bytes=65536-1048576",
    "22:bytes=64KiB-1MiB:segment=32kB", " ring : bytes = 64 k - 1 m\t: segment = 32k \r",
])
def test_spellings(match, text):
    assert match(text, "4,1,65536", "4,1,65535") == ["1 ring 32768 0", "0 shm 0 0"]


@pytest.mark.parametrize("collective, text, message", [
    ("allreduce", "ring/rign", 'rule 2, character 6, "rign": allreduce has no such algorithm'),
    ("allreduce", "ring:size=8", 'rule 1, character 6, "size=8": the fields after'),
    ("allreduce", "ring:ranks", "the fields after"),
    ("allreduce", "ring:optional=0", "the fields after"),
    ("allreduce", "ring/", 'rule 2, character 6, "": a rule starts with an algorithm'),
    ("allreduce", "ranks=2:ring", "starts with an algorithm"),
    ("allreduce", "ring:ranks=2,4", "separated by /"),
    ("allreduce", "ring # fast", "quotes and comments"),
    ("allreduce", "ring:ranks=2:ranks=4", "ranks twice"),
    ("allreduce", "ring:nodes=8-2", "backwards"),
    ("allreduce", "ring:bytes=-", "not a range"),
    ("allreduce", "ring:bytes=1.5m", "not a range"),
    ("allreduce", "ring:bytes=1-2-3", "not a range"),
    ("allreduce", "ring:bytes=99999999999t", "not a range"),
    ("allreduce", "ring:segment=-1", "not a size"),
    ("allreduce", "ring:op=sum", "commutative or noncommutative"),
    ("allreduce", "ring:radix=2", "has no radix"),
    ("allreduce", "fallback:segment=1k", "no segment size"),
    ("bcast", "knomial:radix=1", "from 2 to 64"),
    ("bcast", "knomial:radix=65", "from 2 to 64"),
    ("bcast", "bine:op=commutative", "bcast has no op"),
    ("alltoallv", "ring:bytes=1k-", "bytes cannot choose"),
    ("gatherv", "direct:bytes=1k-", "bytes cannot choose"),
    ("bcast", "bine:ranks=" + "0" * 100, "limited to 100 characters"),
    ("bcast", "bine" + " " * 65536, "limited to 65536 characters"),
    ("bcast", "/".join(129 * ["bine"]), "more than 128 rules"),
], ids=lambda value: value[:24])
def test_mistakes(program, collective, text, message):
    job = harness.run(program("unit/match_rules"), collective, text, check=False)
    assert job.returncode == 1 and message in job.stderr, str(job)


def test_the_last_of_the_most_rules_counts(match):
    assert match("/".join(127 * ["shm:ranks=1"] + ["ring"]), "2,1,8") == ["128 ring 0 0"]


def test_damaged_rules_are_sound_or_refused_with_a_place(match):
    taken, refused = map(int, match(EVERY_FIELD, "mutate")[0].split())
    assert taken > 0 and refused > 0


def test_a_bound_changes_the_prices_by_which_auto_chooses(match):
    assert [match(rule, "16,16,8", collective="bcast")[0]
            for rule in ("auto", "auto:bound=latency", "auto:BOUND=Messages")] == [
        "1 knomial 0 4", "1 knomial 0 16", "1 bine_latency 0 0"]
