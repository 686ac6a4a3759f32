# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""The rows of coll_bine_profile_file. Every format ever released must stay readable."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from labels import counted, size_text
from table import InputError, Row, read_rows, read_text

FORMAT = 1
RANKS_FORMAT = 1


class Kind(NamedTuple):
    """What the rows of different runs have in common."""
    collective: str
    ranks: int
    nodes: int
    octave: int
    datatype: str
    op: str

    def __str__(self) -> str:
        least = 1 << self.octave >> 1
        parts = [self.collective, counted(self.ranks, "rank")
                 + (f" on {self.nodes} nodes" if self.nodes > 1 else "")]
        if least:
            parts.append(size_text(least) + (f" to <{size_text(2 * least)}" if least > 1 else ""))
        if self.datatype != "dense":
            parts.append(self.datatype.replace("_", " "))
        if self.op not in ("", "predefined"):
            parts.append(f"{self.op} op")
        return ", ".join(parts)


@dataclass(frozen=True)
class Cost:
    path: Path
    kind: Kind
    algorithm: str
    least: float  # seconds, over the ranks that made such calls
    mean: float
    most: float
    share: float
    waiting: float  # the part of the mean; 0 in a profile from before that column

    @property
    def collective(self) -> str:
        return self.kind.collective


def parse(path: Path, row: Row) -> Cost:
    if row.whole("profile_format") != FORMAT:
        raise row.error(f"profile_format {row.text('profile_format')} is unknown; this bine-plot "
                        f"reads format {FORMAT}, so use that of the release that wrote the file")
    kind = Kind(row.text("collective").lower(), row.whole("ranks"), row.whole("nodes"),
                row.whole("mean_bytes").bit_length(), row.text("datatype").lower(),
                row.optional("op").lower())
    least, mean, most = (row.positive(f"{name}_seconds", or_zero=True)
                         for name in ("least", "mean", "most"))
    if not least <= mean <= most:
        raise row.error("mean_seconds is not between least_seconds and most_seconds")
    return Cost(path, kind, row.text("algorithm").lower(), least, mean, most,
                row.positive("share", or_zero=True),
                row.positive("waiting_seconds", or_zero=True) if row.optional("waiting_seconds")
                else 0)


def read_profile(path: Path) -> list[Cost]:
    rows = read_rows(path, "profile_format", "coll_bine_profile_file")
    costs = [parse(path, row) for row in rows]
    if not costs:
        raise InputError(f"{path}: no rows below the header")
    return costs


class Rank(NamedTuple):
    number: int
    host: str
    waiting: float  # seconds
    moving: float
    late: float


def parse_rank(row: Row) -> Rank:
    if row.whole("ranks_format") != RANKS_FORMAT:
        raise row.error(f"ranks_format {row.text('ranks_format')} is unknown; this bine-plot reads "
                        f"format {RANKS_FORMAT}")
    return Rank(row.whole("rank"), row.optional("host"),
                *(row.positive(f"{name}_seconds", or_zero=True)
                  for name in ("waiting", "moving", "late")))


def read_ranks(path: Path) -> list[Rank]:
    """Takes the file of a profile's ranks, or the profile, beside which that lies."""
    if "ranks_format" not in read_text(path).lower().replace(" ", "_"):
        read_profile(path)
        profile = path
        path = path.with_name(re.sub(r"(?i)(\.csv)?$", ".ranks.csv", path.name, count=1))
        if not path.exists():
            raise InputError(f"{path} is missing: it is written beside {profile}, except by "
                             "releases that did not measure waiting")
    rows = read_rows(path, "ranks_format", "coll_bine_profile_file")
    ranks = sorted(parse_rank(row) for row in rows)
    if not ranks:
        raise InputError(f"{path}: no rows below the header")
    if len({rank.number for rank in ranks}) < len(ranks):
        raise InputError(f"{path}: a rank has two rows; draw one run at a time")
    return ranks
