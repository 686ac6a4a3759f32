"""What the first release's manual shows keeps working, and the files stored with it still open.

The other files here came from that release: never regenerate them. Its tools wrote rules.txt and
results.csv, the topology files are its manual's, and interface.txt is interface() of its build.
unit/test_registry.py holds the names and numbers of its algorithms.
"""

import json
import re
from pathlib import Path

import pytest

import harness

HERE = Path(__file__).parent
BINE = harness.COMPONENT_DIR / "bine"
BENCH = harness.COMPONENT_DIR / "bine-bench"
PLOT = harness.COMPONENT_DIR / "bine-plot"


def variables():
    info = harness.run("ompi_info", "--parsable", "--param", "coll", "bine", "--level", 9).stdout
    for kind, name, value in re.findall(r"^mca:coll:bine:(\w+):(\w+):type:(.*)", info, re.M):
        yield f"{kind} {name}", [value]


def flags(tools):
    for tool, *words in tools:
        for flag in sorted(set(re.findall(r"(?<![\w-])(?<!mpirun )--?[a-z][a-z-]*",
                                          harness.run(tool, *words, "--help").stdout))):
            yield " ".join(["flag", tool.name, *words, flag]), []


def headings(text, word):
    """Of the first line that has the word: CSV, or a table with two blanks between its columns."""
    line = next(line for line in text.splitlines() if word in line)
    return re.split(r",| {2,}", line.strip())


def columns():
    for line, word in [("list bcast --ranks 4", "NUMBER"),
                       ("traffic bcast --groups 2+2", "ALGORITHM"),
                       ("traffic bcast --groups 2+2 --csv", ","),
                       ("traffic bcast --torus 2x2", "ALGORITHM"),
                       ("traffic bcast --torus 2x2 --csv", ",")]:
        yield f"columns bine {line}", headings(harness.run(BINE, *line.split()).stdout, word)

    row = json.loads(harness.run(BINE, "list", "bcast", "--ranks", 4, "--json").stdout)[0]
    for key in [*row, *(f"cost.{key}" for key in row["cost"])]:
        yield f"key bine list --json {key}", []

    case = "--collectives bcast --sizes 8 --batches 1 --calls 1".split()
    job = harness.mpirun(2, BENCH, *case, bine={"report": 1})
    yield "columns bine-bench", headings(job.stdout, "collective")
    yield "columns report", headings(job.stderr, "[bine] collective")
    yield "columns bine-bench --csv", headings(harness.mpirun(2, BENCH, *case, "--csv", "-").stdout,
                                               "format")


def interface():
    """Each thing that a script may depend on, with its type or its columns."""
    commands = [[BINE, command] for command in ("list", "show", "verify", "traffic", "env")]
    return dict([*variables(), *flags([[BINE], *commands, [BENCH], [PLOT]]), *columns()])


def assert_remains(name, current):
    """New columns may follow the old ones."""
    lines = (line.split(" | ") for line in (HERE / name).read_text().splitlines())
    released = {name: values for name, *values in lines}
    assert {name.split()[0] for name in released} == {"param", "pvar", "flag", "key", "columns"}
    assert {name: current[name][:len(values)] for name, values in released.items()
            if name in current} == released


def test_parameters_counters_flags_and_columns_remain(mpirun):
    assert_remains("interface.txt", interface())


def test_its_rules_choose_the_same_algorithms(mpirun, program):
    """One call falls into each of the file's three rules."""
    job = mpirun(2, program("mpi/calls"), "--count", 4, "allreduce", "--count", 100, "allreduce",
                 "--count", 10000, "allreduce", bine={"report": 1, "strict": 1},
                 mca={"mca_base_param_files": HERE / "rules.txt"})
    assert {row.algorithm: row.bytes for row in job.report} \
        == {"shm": 16, "recursive_exchange": 400, "ring": 40000}


@pytest.mark.parametrize("name, hosts, level, groups", [
    ("host_groups.txt", "n[015-016],n020,rack2n08,login1", [], "3+2"),
    ("switches.txt", "n[014-018]", [], "3+2"),
    ("switches.txt", "n[014-018]", ["--level", 1], "5"),
])
def test_its_topology_files_give_the_same_groups(name, hosts, level, groups):
    """The traffic is that of those groups, and no line or host draws a warning."""
    traffic = [BINE, "traffic", "allreduce", "ring", "--csv"]
    job = harness.run(*traffic, "--hosts", hosts, "--topology-file", HERE / name, *level)
    assert (job.stdout, job.stderr) == (harness.run(*traffic, "--groups", groups).stdout, "")


def test_its_results_are_drawn(tmp_path):
    """With every collective and algorithm that they hold."""
    harness.run(PLOT, "time", HERE / "results.csv", "-o", tmp_path / "time.svg")
    picture = (tmp_path / "time.svg").read_text()
    assert all(word in picture for word in ("allreduce", "bcast", "auto", "bine_latency"))
