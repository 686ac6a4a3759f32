"""What the tests in this directory share: names, forced algorithms, and the runner's score."""

import os
import shlex
from dataclasses import dataclass

import pytest

import harness
from registry import COLLECTIVES, NEIGHBORHOOD, REGULAR

# Those of plain.c.
WITHOUT_TOPOLOGY = [name for name in COLLECTIVES if name not in NEIGHBORHOOD]

# The programs' option for all forms that bine serves.
FORMS = ("--forms", "blocking,nonblocking,persistent" if harness.serves_requests() else "blocking")
FORM_NAMES = ("{}", "i{}", "{}_init")[:FORMS[1].count(",") + 1]

# How MPI_Error_string begins for the error of strict mode.
UNSUPPORTED = "Unsupported" if harness.FOR_MPICH else "MPI_ERR_UNSUPPORTED_OPERATION"

# By default coll/self outranks bine on communicators of one rank.
ABOVE_SELF = {"coll_self_priority": 10}

# With more ranks than cores waits yield, and few collectives take a single copy.
ROOMY = {"shm_cores": 64}

# Every long message takes a single copy, whatever the defaults and the timings say.
SINGLE_COPY = ROOMY | {"shm_single_copy_size": "4k", "shm_trials": 0}

# Waits spin, as they do in most real jobs. For two ranks, which may have a core each.
SPINNING = {"mpi_yield_when_idle": None}

# For a test of what only ob1 has, whichever PML the other tests run on.
OB1 = harness.PMLS["ob1"]

# For a test in which stock serves every collective. Its alltoallw is wrong over 4.1.4's cm.
STOCK_IS_RIGHT = OB1 if harness.PML == "ofi" and harness.open_mpi_major() == 4 else {}

# Messages without shared memory.
LOOPBACK = OB1 | {"btl": "self,tcp", "btl_tcp_if_include": "lo"}

needs_sync = pytest.mark.skipif(harness.open_mpi_release() == "6.0.0a1",
                                reason="this Open MPI's coll/sync crashes without bine too")

pml_allocates_nothing = pytest.mark.skipif(
    harness.PML == "ofi", reason="mtl/ofi allocates for its messages, with stock too")

huge = pytest.mark.skipif(not os.environ.get("BINE_TEST_HUGE"),
                          reason="slow, and needs 12 GiB of memory; set BINE_TEST_HUGE=1")


def skip_unreliable_truncation(is_by_pml=True):
    if harness.PML == "ofi" and is_by_pml:
        pytest.skip("libfabric's tcp fails after a truncation, with stock too")
    if not harness.serves_requests() and is_by_pml:
        pytest.skip("MPICH 4.0 gives the errors of all requests to MPI_COMM_WORLD's handler")


def skip_on_old_mpich(reason):
    """A mark for what MPICH 4.0 gets wrong without bine too."""
    return pytest.mark.skipif(not harness.serves_requests(), reason=f"MPICH 4.0 {reason}")


def in_all_forms(*collectives):
    """Their names in the report and the scores."""
    return {form.format(name) for name in collectives for form in FORM_NAMES}


def offering(algorithm):
    """The collectives that have one of the algorithms that are not particular to a few."""
    if algorithm == "bine_hier":
        return sorted(set(COLLECTIVES) - {"neighbor_allgather", "neighbor_alltoall"})
    return COLLECTIVES if algorithm in ("auto", "fallback", "shm", "one_node") else REGULAR


def forcing(algorithm, collectives=None):
    """Parameters that force an algorithm, strictly, and ask for the report."""
    names = offering(algorithm) if collectives is None else collectives
    return {f"{name}_algorithm": algorithm for name in names} | {"strict": 1, "report": 1}


def one_for_each_rank(commands):
    """A command that runs the rank's own. 5.0.7's mpirun crashes on its own way to say this."""
    cases = (f"{rank}) exec {shlex.join(map(str, command))};;"
             for rank, command in enumerate(commands))
    return "sh", "-c", f"case ${harness.RANK_VARIABLE} in {' '.join(cases)} esac"


def numbers_after(word, job):
    """The N of every line "WORD N" that the job printed."""
    lines = (line.split() for line in job.stdout.splitlines())
    return [int(line[1]) for line in lines if len(line) == 2 and line[0] == word]


def assert_bine_served(job, collectives):
    """Each was called, and never handed over, unless bine cannot serve its form in this MPI."""
    for collective in collectives:
        if collective in in_all_forms(*COLLECTIVES):
            assert job.served(collective) and "fallback" not in job.served(collective), str(job)
        else:
            assert not harness.serves_requests() and set(job.served(collective)) == {"fallback"}


def line_of(source, mark):
    """As "mistakes.c:41": where the call with that comment begins, under mpi/diagnosis/."""
    lines = (harness.TESTS_DIR / "programs/mpi/diagnosis" / source).read_text().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if line.endswith(f"/* {mark} */")]
    while lines[number - 2].endswith(","):
        number -= 1
    return f"{source}:{number}"


def set_ups(job):
    """How many segments of shared memory were set up, by the log of coll_bine_verbose=1."""
    return job.stderr.count("coll:bine: shared memory for")


@dataclass(frozen=True)
class Score:
    """What world rank 0 asked of one algorithm; see case/runner.h."""

    collective: str  # or another form of it, such as ibcast or bcast_init
    algorithm: str
    served: int
    skippable: int
    unfit: int


def scores(job):
    lines = (line.split() for line in job.stdout.splitlines() if line.startswith("ran "))
    return [Score(line[1], line[2], *map(int, line[3:])) for line in lines]


def assert_forced_algorithms_served(job, exactly):
    """Compares the report with the scores. Counts are exact if no call was left to `auto`."""
    forced = [score for score in scores(job) if score.algorithm != "auto"]
    assert forced, str(job)
    for score in forced:
        reported = job.served(score.collective).get(score.algorithm, 0)
        assert reported >= score.served, score
        assert not exactly or reported <= score.served + score.skippable, score
