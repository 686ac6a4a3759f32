"""The mpiexec command that puts ranks on the bed's hosts, in a build for MPICH."""

import os
import re
from pathlib import Path

from bed import network
from bed.layout import Layout

MPICH_LIBRARY = "libbine_mpich.so"


def mpiexec(library: Path, layout: Layout, agent: Path, settings: dict[str, str]) -> list[str]:
    """A setting with bine's MCA name gets its name as a variable. Others are variables already."""
    build_dir = library.parents[2]
    # Another library of MPICH's ABI than the one of the build.
    prefix = os.environ.get("BINE_TEST_MPICH_PREFIX")
    mpicc = Path(re.findall("^MPICC = (.*)", (build_dir / "Makefile").read_text(), re.M)[0])
    variables = {
        # All hosts share the machine's cores.
        "LD_PRELOAD": f"{library}:{build_dir}/tests/mocks/.libs/yielding.so",
        # UCX's own shared memory would join the hosts. MPICH's joins only the ranks of one.
        "UCX_TLS": "self,tcp",
        "UCX_NET_DEVICES": "eth0",
        **({"LD_LIBRARY_PATH": f"{prefix}/lib"} if prefix else {}),
        **{name.removeprefix("coll_").upper() if name.startswith("coll_bine_") else name: value
           for name, value in settings.items()}}
    return [f"{prefix}/bin/mpiexec" if prefix else str(mpicc.with_name(f"mpiexec{mpicc.suffix}")),
            "-launcher", "rsh", "-launcher-exec", str(agent),
            "-localhost", network.address(network.CORE_STATION), "-n", str(layout.ranks),
            "-hosts", ",".join(f"{host.name}:{layout.ranks_per_host}" for host in layout.hosts),
            *(word for name, value in variables.items() for word in ("-genv", name, value))]
