"""The same for the second release, de6fd6d, which added profiles and replays.

That release wrote profile.csv and replay.csv, and interface_2.txt is interface() of its build:
never regenerate them.
"""

import csv

import harness
import test_first_release as first
from test_first_release import BENCH, BINE, HERE, PLOT, assert_remains, flags, headings

BRIEF = ["--passes", 2, "--batches", 1, "--calls", 2]


def columns(directory):
    for line, word in [("traffic bcast --groups 2+2 --by-level", "ALGORITHM"),
                       ("traffic bcast --groups 2+2 --by-level --csv", ",")]:
        yield f"columns bine {line}", headings(harness.run(BINE, *line.split()).stdout, word)

    case = "--collectives bcast --sizes 8 --batches 1 --calls 1".split()
    job = harness.mpirun(2, BENCH, *case, bine={"profile": 1, "profile_file": directory / "p.csv"})
    yield "columns profile", headings(job.stderr, "calls")
    yield "columns profile_file", headings((directory / "p.csv").read_text(), ",")
    job = harness.mpirun(2, BENCH, "--replay", directory / "p.csv", *BRIEF,
                         "--csv", directory / "r.csv")
    yield "columns bine-bench --replay", headings(job.stdout, "collective")
    yield "columns bine-bench --replay --csv", headings((directory / "r.csv").read_text(), ",")


def interface(directory):
    tools = [[BINE, "doctor"], [BINE.with_name("bine-probe")], [BINE.with_name("bine-import")]]
    return first.interface() | dict([*flags(tools), *columns(directory)])


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_parameters_counters_flags_and_columns_remain(mpirun, tmp_path):
    assert_remains("interface_2.txt", interface(tmp_path))


def test_its_profile_is_replayed_as_it_was(mpirun, tmp_path):
    """Every row runs, as the same case. Times and algorithms may change."""
    mpirun(3, BENCH, "--replay", HERE / "profile.csv", *BRIEF, "--csv", tmp_path / "replay.csv")
    old, new = rows_of(HERE / "replay.csv"), rows_of(tmp_path / "replay.csv")
    kept = [name for name in old[0] if name not in ("version", "ran")
            and not name.startswith(("seconds", "stock_seconds", "speedup", "saved_seconds"))]
    assert len(old) == len(rows_of(HERE / "profile.csv")) + 1 > 10
    assert [[row[name] for name in kept] for row in new] \
        == [[row[name] for name in kept] for row in old]


def test_its_profile_is_drawn(tmp_path):
    harness.run(PLOT, "profile", HERE / "profile.csv", "-o", tmp_path / "profile.svg")
    assert "allreduce" in (tmp_path / "profile.svg").read_text()
