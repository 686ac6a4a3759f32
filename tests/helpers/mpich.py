"""Starts jobs under the MPICH family. harness.py comes here in a build for MPICH."""

import functools
import os
import re
import subprocess
from pathlib import Path

# Another library of MPICH's ABI than the one of the build. config/test-mpich.sh sets this.
PREFIX = os.environ.get("BINE_TEST_MPICH_PREFIX")
IS_INTEL = Path(PREFIX or "/", "bin/impi_info").exists()

QUIET = {
    # Without single copy, which some tests watch for, and without probing for networks.
    "UCX_TLS": "self,mm",
    "UCX_LOG_LEVEL": "error",
    "I_MPI_FABRICS": "shm",
    "I_MPI_PIN": "0",
}
INTEL_YIELDING = {"I_MPI_THREAD_YIELD": "2", "I_MPI_SPIN_COUNT": "1"}


def setting_of(build_dir, name):
    return re.search(f"^{name} = ?(.*)", (build_dir / "Makefile").read_text(), re.M)[1]


def is_built_for_it(build_dir):
    return (build_dir / "Makefile").exists() and "BINE_FOR_MPICH" in setting_of(
        build_dir, "BINE_CPPFLAGS")


def tool(build_dir, name, prefix=PREFIX):
    """Such as mpiexec. Debian's have the suffix of its mpicc.mpich."""
    mpicc = Path(setting_of(build_dir, "MPICC"))
    return Path(prefix, "bin", name) if prefix else mpicc.with_name(name + mpicc.suffix)


@functools.cache
def has_hook(build_dir):
    """Whether bine can serve nonblocking and persistent calls."""
    linked = build_dir / "tests/programs/mpi/calls"
    libraries = subprocess.check_output(["ldd", linked], text=True, env=os.environ | loader())
    library = re.search(r"libmpi\w*\.so\S* => (\S+)", libraries)[1]
    return " MPIX_Async_start" in subprocess.check_output(["nm", "-D", library], text=True)


def loader():
    return {"LD_LIBRARY_PATH": f"{PREFIX}/lib"} if PREFIX else {}


def launcher(build_dir, ranks, settings, preloads, yields=True, variables=None):
    """The words before the program. `settings` has bine's parameters without their prefix."""
    variables = QUIET | loader() | (INTEL_YIELDING if yields else {}) | (variables or {})
    variables |= {f"BINE_{name.upper()}": value for name, value in settings.items()}
    preloads = [*filter(None, [variables.get("LD_PRELOAD")]), *preloads,
                *[build_dir / "tests/mocks/.libs/yielding.so"] * yields]
    variables["LD_PRELOAD"] = ":".join(map(str, preloads))
    return [tool(build_dir, "mpiexec"), "-n", ranks,
            *(word for name, value in variables.items() for word in ("-genv", name, value))]
