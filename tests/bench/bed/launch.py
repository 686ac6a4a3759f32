"""The mpirun command that puts ranks on the bed's hosts."""

import subprocess
from pathlib import Path

from bed import network
from bed.isolation import PRIVATE_DIR
from bed.layout import Layout

# Stands in for ssh: enters the host's network, takes its name, and runs the command there.
AGENT = """#!/bin/sh
host=$1
shift
exec nsenter --net="/run/netns/$host" unshare --uts sh -c "hostname $host; $*"
"""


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


def prepare_mpirun(layout: Layout, with_topology: bool, extra_mca: dict[str, str]) -> list[str]:
    """Writes the files that the command needs, and returns it, up to the program's name."""
    agent = PRIVATE_DIR / "agent"
    agent.write_text(AGENT)
    agent.chmod(0o755)
    mca = {
        "if_base_do_not_resolve": "1",
        "btl_tcp_if_include": network.SUBNET,
        "pml": "ob1",
        "btl": "self,vader,tcp",
        # All hosts share the machine's cores.
        "mpi_yield_when_idle": "1",
    }
    if with_topology:
        topology = PRIVATE_DIR / "topology"
        topology.write_text(layout.topology())
        mca["coll_bine_topology_file"] = str(topology)

    hosts = ",".join(f"{host.name}:{layout.ranks_per_host}" for host in layout.hosts)
    command = ["mpirun", "-n", str(layout.ranks), "--host", hosts, "--map-by", "slot",
               "--bind-to", "none", *launcher_options(agent)]
    for name, value in (mca | extra_mca).items():
        command += ["--mca", name, value]
    return command
