# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""The jobs on Leonardo and LUMI that De Sensi and Pasqualoni publish in HLC-Lab/pico."""

import csv
import io
import itertools
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

from text import InputError, read_file, read_stream

MOST_JOBS = 100_000

# LUMI's two partitions, as PICO's tracer has them: first node, last node, nodes in a cell, cells.
LUMI = [(1000, 3047, 256, 8), (5000, 7977, 124, 24)]


def job_texts(path: Path) -> Iterator[tuple[str, str]]:
    """The name and the text of each job."""
    if path.is_dir():
        for inner in sorted(path.iterdir()):
            yield from job_texts(inner)
    elif path.name.lower().endswith((".tar", ".tar.gz", ".tgz")):
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    if member.isfile() and (stream := archive.extractfile(member)):
                        yield member.name, read_stream(stream, f"{path}: {member.name}")
        except (OSError, EOFError, tarfile.TarError) as error:
            raise InputError(f"{path}: {error}") from None
    else:
        yield str(path), read_file(path)


def hosts_of(text: str) -> list[str]:
    """A host on each line, or rows of a rank and its host below PICO's header."""
    lines = [line.partition("#")[0].strip().lower() for line in text.splitlines()]
    rows = [re.split(r'[,;\t" ]+', line.strip('",;')) for line in lines if line.strip('",;')]
    headers = [index for index, row in enumerate(rows) if "mpi_rank" in row[0]]
    if not headers:
        return [" ".join(row) for row in rows]
    ranked = rows[headers[0] + 1:]
    if not all(len(row) > 1 and row[0].isdecimal() for row in ranked):
        return [" ".join(row) for row in ranked]
    return [row[1] for row in sorted(ranked, key=lambda row: int(row[0]))]


def read_leonardo(given: Optional[Path], beside: Path) -> dict[int, int]:
    places = [directory / "maps" / "leonardo.txt" for directory in beside.resolve().parents]
    path = given or next((place for place in places if place.exists()), None)
    if path is None:
        raise InputError(f"no directory above {beside} has maps/leonardo.txt; give --map")
    cells = re.findall(r"NODE\s+(\d+)\s.*?CELL\s+(\d+)", read_file(path), re.IGNORECASE)
    if not cells:
        raise InputError(f"{path}: expected lines such as NODE 0001 RACK 1 CELL 1")
    return {int(node): int(cell) for node, cell in cells}


class Cells:
    def __init__(self, leonardo_map: Optional[Path]) -> None:
        self.leonardo_map = leonardo_map
        self.leonardo: dict[int, int] = {}

    def of(self, host: str, source: Path) -> Optional[int]:
        match = re.fullmatch(r"(lrdn|nid)(\d+)(\.[\w.-]*)?", host)
        node = int(match[2]) if match else -1
        if match and match[1] == "lrdn":
            self.leonardo = self.leonardo or read_leonardo(self.leonardo_map, source)
            return self.leonardo.get(node)
        return next((first + min((node - first) // width, count - 1)
                     for first, last, width, count in LUMI if first <= node <= last), None)


def table_of_jobs(paths: list[Path], leonardo_map: Optional[Path], least_nodes: int) -> str:
    """Returns the jobs as CSV, and reports on standard error those that it leaves out."""
    cells = Cells(leonardo_map)
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["job", "nodes", "groups"])
    verdicts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for number, (path, (name, text)) in enumerate((path, job) for path in paths
                                                  for job in job_texts(path)):
        if number == MOST_JOBS:
            raise InputError(f"the jobs are past the limit of {MOST_JOBS}")
        hosts = hosts_of(text)
        found = [cells.of(host, path) for host in hosts]
        sizes = [len(list(run)) for _, run in itertools.groupby(found)]
        verdict = ("have a host in no known cell" if None in found
                   else "have several ranks on a host" if len(set(hosts)) < len(hosts)
                   else "lie in one cell" if len(sizes) < 2
                   else "come back to a cell" if len(sizes) > len(set(found))
                   else "are too small" if len(hosts) < least_nodes else "")
        verdicts[verdict] += 1
        examples.setdefault(verdict, name + (f": {hosts[found.index(None)][:60]!r}"
                                             if None in found else ""))
        if not verdict:
            # A spreadsheet would take some names for formulas.
            writer.writerow([re.sub(r"^(?=[=+@\s-])", "'", name), len(hosts),
                             "+".join(map(str, sizes))])
    for verdict in filter(None, verdicts):
        print(f"bine-import: left out {verdicts[verdict]} jobs that {verdict}, such as "
              f"{examples[verdict]}", file=sys.stderr)
    if not verdicts[""]:
        raise InputError("no job is left")
    return table.getvalue()


def print_savings(jobs: str, collective: str, algorithm: Optional[str], baseline: str) -> int:
    with tempfile.NamedTemporaryFile("w", suffix=".csv", encoding="utf-8") as file:
        file.write(jobs)
        file.flush()
        return subprocess.run([Path(os.environ["COLL_BINE_TOOLS"], "bine"), "traffic", collective,
                               *filter(None, [algorithm]), "--allocations", file.name,
                               "--baseline", baseline]).returncode
