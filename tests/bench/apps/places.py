"""Where a job runs: on this node, or on the test bed."""

import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path

from apps.application import Application, Failure
from bed import launch, network
from bed.layout import Layout

TIME_LIMIT = 300
FAST_RATE = 10**10


@dataclass(frozen=True)
class Job:
    """A job that has ended well."""

    output: str
    seconds: float
    # What the busiest direction of any uplink needed for its bytes.
    link_seconds: float = 0


class Node:
    name = "node"
    rate = 0
    replay_options: list[str] = []

    def __init__(self, ranks: int, mca: dict[str, str], environment: dict[str, str]) -> None:
        self.ranks = ranks
        self.mpirun = ["mpirun", "-n", str(ranks), "--oversubscribe"]
        self.mca = mca
        self.environment = environment

    def __str__(self) -> str:
        return f"{self.ranks} ranks on one node"

    def set_up_for(self, application: Application) -> int:
        """Returns the length of the application's runs here."""
        return application.node_length

    def run(self, command: list[str], directory: Path, mca: dict[str, str],
            environment: dict[str, str]) -> Job:
        parameters = [word for item in (self.mca | mca).items() for word in ("--mca", *item)]
        start = time.monotonic()
        with subprocess.Popen([*self.mpirun, *parameters, *command], cwd=directory, text=True,
                              errors="replace", env=self.environment | environment,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as job:
            try:
                output, errors = job.communicate(timeout=TIME_LIMIT)
            except subprocess.TimeoutExpired:
                # On SIGTERM, unlike SIGKILL, mpirun ends its ranks.
                job.terminate()
                raise Failure(f"{command[0]} still ran after {TIME_LIMIT} s") from None
        if job.returncode != 0:
            raise Failure(f"{command[0]} ended with status {job.returncode}:\n"
                          f"{output[-1000:]}{errors[-2000:]}")
        return Job(output, time.monotonic() - start)


class Bed(Node):
    """Must be made inside isolation.run_isolated()."""

    name = "bed"
    replay_options = ["--passes", "3", "--batches", "3"]

    def __init__(self, layout: Layout, rate: int, delay_program: Path | None, with_topology: bool,
                 mca: dict[str, str], environment: dict[str, str]) -> None:
        super().__init__(layout.ranks, {}, environment)
        network.build(layout, rate, delay_program)
        self.bed_mca = mca
        self.layout = layout
        self.with_topology = with_topology
        self.rate = self.usual_rate = rate

    def __str__(self) -> str:
        return (f"{self.ranks} ranks on {self.layout} hosts, "
                f"{'with a' if self.with_topology else 'no'} topology file")

    def set_up_for(self, application: Application) -> int:
        layout, self.rate = self.layout, self.usual_rate
        if application.floods_network:
            self.rate = max(self.rate, FAST_RATE)
            layout = replace(layout, ranks_per_host=1 if len(layout.hosts) > 1 else 2)
        network.set_rate(layout, self.rate)
        self.ranks = layout.ranks
        self.mpirun = launch.prepare_mpirun(layout, self.with_topology, self.bed_mca)
        return application.bed_length

    def run(self, command: list[str], directory: Path, mca: dict[str, str],
            environment: dict[str, str]) -> Job:
        before = network.read_counters(self.layout)
        job = super().run(command, directory, mca, environment)
        busiest = max(now - then for now, then in zip(network.read_counters(self.layout), before))
        return Job(job.output, job.seconds, busiest * 8 / self.rate)
