"""The mpirun command that puts ranks on the bed's hosts, and its environment."""

import os
import subprocess
from pathlib import Path

from bed import mpich, network
from bed.isolation import PRIVATE_DIR
from bed.layout import Layout

# Stands in for ssh: enters the host's network, takes its name, and runs the command there.
AGENT = """#!/bin/sh
host=$1
shift
exec nsenter --net="/run/netns/$host" unshare --uts sh -c "hostname $host; $*"
"""


def job_environment(plugin: Path, directory: Path) -> dict[str, str]:
    """Makes Open MPI find the plugin, by a link in `directory`."""
    # A batch system's variables would make mpirun look for the hosts in its allocation.
    inherited = {name: value for name, value in os.environ.items()
                 if not name.startswith(("SLURM_", "PBS_", "BINE_BUILD_", "BINE_TEST_"))}
    if plugin.name == mpich.MPICH_LIBRARY:
        return inherited
    line = subprocess.check_output(["ompi_info", "--parsable", "--path", "pkglibdir"], text=True)
    system_components = line.strip().split(":", 2)[2]
    # Open MPI would try to load the object files that lie beside the plugin in a build tree.
    components = directory / "components"
    components.mkdir()
    (components / plugin.name).symlink_to(plugin)
    return inherited | {
        "OMPI_MCA_mca_base_component_path": f"{components}:{system_components}",
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    }


def launcher_options(agent: Path) -> list[str]:
    """Open MPI 4 starts its daemons with ORTE, and 5 with PRRTE."""
    if " v4." in subprocess.check_output(["ompi_info", "--version"], text=True):
        option = "--mca"
        values = {"plm": "rsh", "plm_rsh_agent": agent, "plm_rsh_no_tree_spawn": 1,
                  "routed": "direct", "orte_tmpdir_base": PRIVATE_DIR,
                  "oob_tcp_if_include": network.SUBNET}
    else:
        option = "--prtemca"
        values = {"plm": "ssh", "plm_ssh_agent": agent, "plm_ssh_no_tree_spawn": 1,
                  "prte_tmpdir_base": PRIVATE_DIR, "prte_if_include": network.SUBNET}
    return [word for name, value in values.items() for word in (option, name, str(value))]


def prepare_mpirun(layout: Layout, with_topology: bool, extra_mca: dict[str, str],
                   plugin: Path | None = None) -> list[str]:
    """Writes the files that the command needs, and returns it, up to the program's name."""
    agent = PRIVATE_DIR / "agent"
    agent.write_text(AGENT)
    agent.chmod(0o755)
    if with_topology:
        topology = PRIVATE_DIR / "topology"
        topology.write_text(layout.topology())
        extra_mca = {"coll_bine_topology_file": str(topology)} | extra_mca
    if plugin and plugin.name == mpich.MPICH_LIBRARY:
        return mpich.mpiexec(plugin, layout, agent, extra_mca)
    mca = {
        "if_base_do_not_resolve": "1",
        "btl_tcp_if_include": network.SUBNET,
        "pml": "ob1",
        "btl": "self,vader,tcp",
        # All hosts share the machine's cores.
        "mpi_yield_when_idle": "1",
    }
    hosts = ",".join(f"{host.name}:{layout.ranks_per_host}" for host in layout.hosts)
    command = ["mpirun", "-n", str(layout.ranks), "--host", hosts, "--map-by", "slot",
               "--bind-to", "none", *launcher_options(agent)]
    for name, value in (mca | extra_mca).items():
        command += ["--mca", name, value]
    return command
