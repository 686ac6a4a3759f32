# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""Runs a command for a limited time, and tells a hang from a job that is only slow."""

import contextlib
import enum
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from typing import IO

# After SIGTERM, a launcher has this long to end its ranks.
GRACE_SECONDS = 3.0
POLL_SECONDS = 0.05
MOST_OUTPUT_BYTES = 1 << 22


class End(enum.Enum):
    SUCCESS = enum.auto()
    FAILURE = enum.auto()
    HANG = enum.auto()  # it printed nothing in the second half of its time
    OUT_OF_TIME = enum.auto()


@dataclass(frozen=True)
class Job:
    command: str
    end: End
    status: int
    seconds: float
    output: str
    errors: str


def stop(process: "subprocess.Popen[bytes]") -> None:
    """Ends the command's own process group, and with that the launcher and its ranks."""
    deadline = time.monotonic() + GRACE_SECONDS
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
        while time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            process.poll()
            os.killpg(process.pid, 0)
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MOST_OUTPUT_BYTES).decode(errors="replace")


def run(command: str, seconds: float) -> Job:
    """The shell runs the command, since it holds the user's launcher."""
    start = last_output = time.monotonic()
    printed = 0
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, shell=True, stdin=subprocess.DEVNULL, stdout=output,
                                   stderr=errors, start_new_session=True)
        try:
            while process.poll() is None and time.monotonic() < start + seconds:
                time.sleep(POLL_SECONDS)
                if (size := os.fstat(output.fileno()).st_size) > printed:
                    printed, last_output = size, time.monotonic()
        finally:
            has_ended = process.poll() is not None
            if not has_ended:
                stop(process)
        if has_ended:
            end = End.SUCCESS if process.returncode == 0 else End.FAILURE
        else:
            end = End.HANG if last_output < start + seconds / 2 else End.OUT_OF_TIME
        return Job(command, end, process.returncode, time.monotonic() - start, read(output),
                   read(errors))
