"""The report's counters, as MPI_T performance variables."""

import re

import pytest

import harness
from jobs import in_all_forms
from registry import COLLECTIVES


@pytest.mark.open_mpi
def test_ompi_info_lists_two_variables_for_each_form_of_each_collective(mpirun):
    job = harness.run("ompi_info", "--parsable", "--param", "coll", "bine", "--level", 9)
    assert set(re.findall(r"^mca:coll:bine:pvar:coll_bine_(\w+):", job.stdout, re.M)) \
        == {f"{call}_{unit}" for call in in_all_forms(*COLLECTIVES) for unit in ("calls", "bytes")}


@pytest.mark.hook
def test_a_tool_that_starts_before_mpi_reads_what_the_report_prints(mpirun, program):
    job = mpirun(3, program("mpi/counters"), "early", bine={"report": 1})
    assert job.served("allreduce") == {"shm": 1, "ring": 6, "fallback": 8}
    assert job.served("allreduce_init") == {"ring": 5}


@pytest.mark.hook
def test_the_counters_outlive_mpi_finalize(mpirun, program):
    job = mpirun(3, program("mpi/counters"), "late", check=False)
    assert job.returncode == 0, job
