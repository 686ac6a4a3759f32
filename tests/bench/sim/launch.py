"""Runs one algorithm at several sizes under smpirun."""

import os
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sim.machines import Machine

SELECTORS = ["ompi", "mpich"]

# The runner relies on both. The network model is smpirun's default.
SETTINGS = ["smpi/simulate-computation:no", "smpi/privatization:no"]


@dataclass(frozen=True)
class Timings:
    seconds: list[float]  # of the sizes that finished, in order
    problem: str  # why the others did not
    failed: bool = False


@dataclass(frozen=True)
class Simulator:
    runner: Path
    settings: list[str]
    segment_bytes: int
    time_limit: float
    message_seconds: float

    def run(self, machine: Machine, collective: str, algorithm: str, sizes: list[int]) -> Timings:
        is_selector = algorithm in SELECTORS
        # This selector always looks for the nodes, which the runner allows only on a short vector.
        primer = [1] if algorithm == "mpich" else []
        overheads = [f"smpi/{call}:0:{self.message_seconds}:0" for call in ("os", "ois")]
        settings = [*SETTINGS, *overheads, *[f"smpi/coll-selector:{algorithm}"] * is_selector,
                    *self.settings]
        command = ["smpirun", "-np", str(machine.ranks), "-platform", "platform.xml",
                   "-hostfile", "hosts", "-quiet", "--log=root.thres:error",
                   *(f"--cfg={setting}" for setting in settings), str(self.runner), collective,
                   "smpi" if is_selector else algorithm, str(self.segment_bytes),
                   machine.levels(),
                   "x".join(map(str, machine.dimensions)) or "none", *map(str, primer + sizes)]
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "platform.xml").write_text(machine.platform())
            Path(directory, "hosts").write_text(machine.hostfile())
            output, errors, timed_out = self.run_limited(command, directory)

        seconds = [float(line.split()[1]) for line in output.splitlines() if line[:1].isdigit()]
        del seconds[:len(primer)]
        if len(seconds) == len(sizes):
            return Timings(seconds, "")
        if timed_out:
            return Timings(seconds, f"over the time limit of {self.time_limit:g} s")
        return Timings(seconds, (errors.strip() or output).partition("\n")[0], failed=True)

    def run_limited(self, command: list[str], directory: str) -> tuple[str, str, bool]:
        with subprocess.Popen(command, cwd=directory, text=True, start_new_session=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as job:
            try:
                return *job.communicate(timeout=self.time_limit), False
            except subprocess.TimeoutExpired:
                pass
            finally:
                # smpirun is a script, and the simulator is its child.
                if job.poll() is None:
                    os.killpg(job.pid, signal.SIGKILL)
            return *job.communicate(), True
