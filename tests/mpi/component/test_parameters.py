"""The MCA parameters, as a user sets them, reads about them and gets them wrong."""

import re
from collections import defaultdict

import pytest

import harness
import registry
from jobs import COLLECTIVES, UNSUPPORTED, forcing


@pytest.fixture(scope="module")
def parameters(mpirun):
    """What ompi_info says: for each parameter, the lines of each of its fields."""
    job = harness.run("ompi_info", "--parsable", "--param", "coll", "bine", "--level", 9)
    fields = defaultdict(lambda: defaultdict(list))
    for match in re.finditer(r"^mca:coll:bine:param:coll_bine_(\w+):(\w+):(.*)", job.stdout, re.M):
        fields[match[1]][match[2]].append(match[3])
    return fields


@pytest.mark.open_mpi
def test_ompi_info_explains_every_parameter(parameters):
    expected = {"priority", "strict", "verbose", "report", "supply_components"}
    expected |= {f"{collective}_{name}" for collective in COLLECTIVES
                 for name in ("algorithm", "segment_size")}
    assert expected <= set(parameters)
    for name, fields in parameters.items():
        assert len(fields["help"][0].split()) >= 5, name
    assert parameters["priority"]["value"] == ["49"]


@pytest.mark.open_mpi
def test_ompi_info_lists_algorithms_with_their_stable_numbers(parameters):
    assert {"value:0:auto", "value:1:fallback", "value:2:bine", "value:3:bine_latency",
            "value:4:bine_bandwidth"} <= set(parameters["allreduce_algorithm"]["enumerator"])


@pytest.mark.open_mpi
def test_only_collectives_that_can_use_a_radix_have_one(parameters):
    assert {name for name in parameters if name.endswith("_radix")} \
        == {f"{row['collective']}_radix" for row in registry.rows("--tag", "radix")}


@pytest.fixture
def calls(mpirun, program):
    """Runs calls.c on 3 ranks."""
    return lambda *arguments, **options: mpirun(3, program("mpi/calls"), *arguments, **options)


def test_an_algorithm_is_a_name_in_any_case_or_a_number(calls):
    job = calls("allreduce", "bcast", "reduce", bine={
        "allreduce_algorithm": "BINE_Bandwidth", "bcast_algorithm": 3,
        "reduce_algorithm": "fallback", "report": 1})
    assert [(row.collective, row.algorithm, row.calls, row.bytes) for row in job.report] == [
        ("allreduce", "bine_bandwidth", 1, 400),
        ("bcast", "bine_latency", 1, 400),
        ("reduce", "fallback", 1, 400),
    ]


def test_an_alias_selects_its_algorithm(calls):
    job = calls("allreduce", bine=forcing("RAB_rsag", ["allreduce"]))
    assert job.served("allreduce") == {"rabenseifner": 1}


def test_nothing_is_printed_by_default(calls):
    job = calls("all", bine={"allreduce_algorithm": "bine", "bcast_segment_size": "64k"})
    assert job.stdout + job.stderr == ""


def test_verbose_logs_the_decision(calls):
    job = calls("allreduce", bine={"allreduce_algorithm": "bine_bandwidth", "verbose": 1})
    assert re.search("allreduce.*bine_bandwidth", job.stderr)


def test_mpi_t_changes_the_next_call(mpirun, program):
    job = mpirun(3, program("mpi/switching"), bine=forcing("ordered", ["allreduce"]))
    assert job.served("allreduce") == {"ordered": 1, "bine_bandwidth": 2, "fallback": 4,
                                       "bine_latency": 8 + 16 + 32}


# Open MPI's own merging of equal messages would hide one per rank.
EVERY_MESSAGE = {"orte_base_help_aggregate": 0}


@pytest.mark.parametrize("value", ["bine_latncy", "bine_permute", "4711"])
def test_an_unknown_algorithm_stops_the_job_with_one_message(calls, value):
    job = calls("barrier", bine={"allreduce_algorithm": value}, mca=EVERY_MESSAGE, check=False)
    assert job.returncode != 0
    assert job.stderr.count(value) == 1, str(job)
    for word in (harness.parameter_name("allreduce_algorithm"), "auto", "fallback",
                 "bine_latency", "ordered"):
        assert word in job.stderr


@pytest.mark.parametrize("name, value", [("segment_size", "64q"), ("segment_size", "-4096"),
                                         ("radix", "4711"), ("radix", "four")])
def test_a_bad_number_stops_the_job_with_one_message(calls, name, value):
    job = calls("barrier", env={harness.variable(f"bcast_{name}"): value},
                mca=EVERY_MESSAGE, check=False)
    assert job.returncode != 0
    assert job.stderr.count(value) == 1, str(job)
    assert harness.parameter_name(f"bcast_{name}") in job.stderr


UNFIT = pytest.mark.parametrize("options, collective, algorithm, reason", [
    (["--matrix"], "allreduce", "bine_bandwidth", "non-commutative"),
    ([], "allgather", "bine_send", "power of two"),
], ids=["non-commutative", "power of two"])


@UNFIT
def test_an_unfit_algorithm_is_replaced_and_says_so_once(calls, options, collective, algorithm,
                                                         reason):
    job = calls(*options, "--repeat", 5, collective, mca=EVERY_MESSAGE,
                bine=forcing(algorithm, [collective]) | {"strict": 0})
    [row] = job.report
    assert row.algorithm not in (algorithm, "fallback")
    assert row.calls == 5
    assert reason in row.reason
    messages = [line for line in job.stderr.splitlines() if not line.startswith("[bine] ")]
    assert " ".join(messages).count(reason) == 1, str(job)


@UNFIT
def test_an_unfit_algorithm_is_an_error_in_strict_mode(calls, options, collective, algorithm,
                                                       reason):
    job = calls("--errors-return", *options, "--repeat", 5, collective, mca=EVERY_MESSAGE,
                bine={f"{collective}_algorithm": algorithm, "strict": 1})
    assert job.stdout.count(UNSUPPORTED) == 3 * 5
    assert job.stderr.count(reason) == 1, str(job)


@UNFIT
def test_the_reason_is_shown_when_the_error_is_fatal(calls, options, collective, algorithm, reason):
    job = calls(*options, collective, bine=forcing(algorithm, [collective]), check=False)
    assert job.returncode != 0
    assert reason in job.stderr, str(job)
