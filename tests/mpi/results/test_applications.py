"""Unmodified programs from Debian, with default settings and with Bine forced."""

import importlib.util
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import harness
from apps.application import compare
from apps.espresso import Espresso
from jobs import REGULAR, assert_bine_served, forcing

pytestmark = [
    pytest.mark.open_mpi,
    pytest.mark.skipif(Path(shutil.which("mpirun")).parent != Path("/usr/bin"),
                       reason="these programs are linked with the system's Open MPI")]

HPCC_INPUT = Path("/usr/share/doc/hpcc/examples/_hpccinf.txt")
MELT_INPUT = Path("/usr/share/lammps/examples/melt/in.melt")


@dataclass(frozen=True)
class Setting:
    algorithm: str
    ranks_per_node: str = ""  # all, unless nodes are faked

    @property
    def parameters(self):
        chosen = {"report": 1} if self.algorithm == "auto" else forcing(self.algorithm)
        return chosen | {"fake_nodes": self.ranks_per_node or None}

    def assert_served(self, job, collectives):
        assert_bine_served(job, collectives)
        names = {name for collective in collectives for name in job.served(collective)}
        if self.algorithm != "auto":
            assert names == {self.algorithm}, str(job)
        elif self.ranks_per_node:
            assert "bine_hier" in names, str(job)
        else:
            assert "shm" in names, str(job)


@pytest.fixture(params=[Setting("auto"), Setting("auto", "2"), Setting("bine")],
                ids=["one_node", "faked_nodes", "bine"])
def setting(request):
    return request.param


@pytest.mark.skipif(not (shutil.which("hpcc") and HPCC_INPUT.exists()), reason="needs hpcc")
def test_hpcc_passes_its_own_verification(mpirun, tmp_path, setting):
    text = HPCC_INPUT.read_text()
    for name, value in {"Ns": 300, "NBs": 32, "Ps": 2, "Qs": 3}.items():
        text = re.sub(rf"^\d+ +{name}$", f"{value} {name}", text, flags=re.M)
    (tmp_path / "hpccinf.txt").write_text(text)

    job = mpirun(6, "hpcc", cwd=tmp_path, bine=setting.parameters, timeout=300)

    output = (tmp_path / "hpccoutf.txt").read_text()
    summary = dict(re.findall(r"^(\w+)=(\S+)$", output, re.M))
    assert summary["Success"] == "1"
    assert summary["CommWorldProcs"] == "6"
    # RandomAccess may lose a few updates, with stock Open MPI too, so its own verdict counts.
    verdicts = re.findall(r"^Found \d+ errors in \d+ locations \((\w+)\)", output, re.M)
    assert verdicts == ["passed"] * 4
    assert float(summary["MPIFFT_maxErr"]) < 1e-12
    assert "PASSED" in output and "FAILED" not in output
    setting.assert_served(job, ["allreduce", "alltoall", "barrier", "bcast", "gather", "reduce"])


def thermodynamics(job):
    table = re.search(r"^ *Step .*?\n(.*?)^Loop time", job.stdout, re.M | re.S)
    return [line.split() for line in table[1].splitlines()]


@pytest.mark.skipif(not (shutil.which("lmp") and MELT_INPUT.exists()),
                    reason="needs lammps and lammps-examples")
def test_lammps_prints_the_same_thermodynamics(mpirun, tmp_path, setting):
    command = ("lmp", "-in", MELT_INPUT, "-log", "none")
    options = {"cwd": tmp_path, "env": {"OMP_NUM_THREADS": "1"}}
    ours = mpirun(5, *command, bine=setting.parameters, **options)
    stock = mpirun(5, *command, mca={"coll": "^bine"}, **options)

    assert [row[0] for row in thermodynamics(ours)] == ["0", "50", "100", "150", "200", "250"]
    assert thermodynamics(ours) == thermodynamics(stock)
    setting.assert_served(ours, ["allreduce", "barrier", "bcast"])


@pytest.mark.skipif(bool(Espresso().missing_packages()), reason="needs quantum-espresso")
def test_quantum_espresso_finds_the_same_energy_and_forces(mpirun, tmp_path, setting):
    espresso = Espresso()
    command = espresso.prepare(tmp_path, ranks=4, length=1)
    options = {"cwd": tmp_path, "env": {"OMP_NUM_THREADS": "1"}}
    ours = mpirun(4, *command, bine=setting.parameters, **options)
    stock = mpirun(4, *command, mca={"coll": "^bine"}, **options)

    compare("bine", *(espresso.results(tmp_path, job.stdout) for job in (ours, stock)))
    setting.assert_served(ours, ["allreduce", "alltoall", "barrier", "bcast"])


@pytest.mark.skipif(not all(map(importlib.util.find_spec, ["mpi4py", "numpy"])),
                    reason="needs python3-mpi4py and python3-numpy")
@pytest.mark.parametrize("ranks", [3, 4])
def test_numpy_program_gets_right_results(mpirun, ranks, setting):
    # With -m mpi4py, a failed assertion ends the job instead of leaving the other ranks waiting.
    script = harness.TESTS_DIR / "programs/mpi/numpy_statistics.py"
    job = mpirun(ranks, sys.executable, "-m", "mpi4py", script, bine=setting.parameters,
                 env={"OMP_NUM_THREADS": "1"})
    setting.assert_served(job, REGULAR)
