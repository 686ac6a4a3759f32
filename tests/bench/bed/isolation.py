"""Runs a function in namespaces of its own, which end with it.

The function's process is the first of a new PID namespace, so the kernel ends every other process
of the bed when that one ends, and it ends that one when its parent does. Links and mounts go with
the last process. Nothing has a name outside, so nothing is left to remove, even after SIGKILL.
"""

import ctypes
import os
import select
import shutil
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

# In memory, and seen only inside the bed.
PRIVATE_DIR = Path("/run/bed")

EXIT_UNAVAILABLE = 77

CLONE_NEWNS = 0x00020000
CLONE_NEWUTS = 0x04000000
CLONE_NEWPID = 0x20000000
CLONE_NEWNET = 0x40000000
PR_SET_PDEATHSIG = 1

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
PACKAGES = {"ip": "iproute2", "tc": "iproute2", "nsenter": "util-linux", "unshare": "util-linux",
            "mount": "mount", "hostname": "hostname", "mpirun": "openmpi-bin"}


class Unavailable(Exception):
    """This machine, or this user, cannot run the bed."""

    def report(self) -> int:
        print(f"testbed: cannot run here: {self}", file=sys.stderr)
        return EXIT_UNAVAILABLE


def check_prerequisites() -> None:
    missing = [f"{tool} (package {package})" for tool, package in PACKAGES.items()
               if shutil.which(tool) is None]
    if os.geteuid() != 0:
        raise Unavailable("network namespaces need root; use sudo")
    if missing:
        raise Unavailable(f"not on PATH: {', '.join(missing)}")


def set_up(*command: str, script: str = "") -> None:
    """Runs a command that builds the bed."""
    done = subprocess.run(command, input=script, text=True, capture_output=True)
    if done.returncode != 0:
        raise Unavailable(f"`{' '.join(command)}` failed: {done.stderr.strip()}")


def mount_private_directories() -> None:
    # This comes first: it keeps the other mounts from spreading to the machine.
    set_up("mount", "--no-mtab", "--make-rprivate", "/")
    set_up("mount", "--no-mtab", "-t", "proc", "proc", "/proc")
    for directory in ("/run", "/dev/shm"):
        set_up("mount", "--no-mtab", "-t", "tmpfs", "tmpfs", directory)
    PRIVATE_DIR.mkdir()


def be_first_process(function: Callable[[], int], parent_pipe: int) -> NoReturn:
    status = 1
    try:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        # The parent may have died before that, which closed its end of the pipe.
        if not select.select([parent_pipe], [], [], 0)[0]:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
            mount_private_directories()
            status = function()
            sys.stdout.flush()
    except Unavailable as problem:
        status = problem.report()
    except BrokenPipeError:
        status = 128 + signal.SIGPIPE
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)


def run_isolated(function: Callable[[], int]) -> int:
    """Returns the function's exit status, once everything that it started has ended."""
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.unshare(CLONE_NEWNS | CLONE_NEWUTS | CLONE_NEWPID | CLONE_NEWNET) != 0:
        raise Unavailable(f"cannot create namespaces: {os.strerror(ctypes.get_errno())}")

    sys.stdout.flush()
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    read_end, write_end = os.pipe()
    child = os.fork()
    if child == 0:
        os.close(write_end)
        be_first_process(function, read_end)

    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        os.kill(child, signal.SIGKILL)

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    # The child is not reaped, so that its id stays ours for as long as stop() may use it.
    ending = os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
    assert ending is not None
    if received:
        return 128 + received[0]
    return ending.si_status if ending.si_code == os.CLD_EXITED else 128 + ending.si_status
