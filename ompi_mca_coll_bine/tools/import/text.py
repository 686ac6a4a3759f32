# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""Files as text, within a limit."""

from pathlib import Path
from typing import IO

MOST_MEBIBYTES = 64


class InputError(Exception):
    """The message is for the user."""


def read_stream(stream: IO[bytes], name: str) -> str:
    data = stream.read((MOST_MEBIBYTES << 20) + 1)
    if len(data) > MOST_MEBIBYTES << 20:
        raise InputError(f"{name}: the file is past the limit of {MOST_MEBIBYTES} MiB")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{name}: not UTF-8 text") from None


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
