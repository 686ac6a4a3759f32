# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""Reads CSV as programs and spreadsheets save it, and knows where each row came from."""

import csv
import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DELIMITERS = ",;\t"


class InputError(Exception):
    """The message is for the user."""


@dataclass(frozen=True)
class Row:
    place: str
    cells: dict[str, list[str]]  # a spreadsheet may have several columns of one name
    has_decimal_comma: bool

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def optional(self, column: str) -> str:
        values = self.cells.get(column, [""])
        if len(set(values)) > 1:
            raise self.error(f"the columns named {column} disagree")
        return values[0]

    def text(self, column: str) -> str:
        if column not in self.cells:
            raise self.error(f"the header has no column {column}")
        if not self.optional(column):
            raise self.error(f"{column} is empty")
        return self.optional(column)

    def whole(self, column: str) -> int:
        text = self.text(column)
        # Three zeros after the point could be a thousand.
        match = re.fullmatch(r"([0-9]{1,18})([.,]00?)?", text)
        if not match:
            raise self.error(f"{column} is '{text}', not a whole number in plain digits")
        return int(match[1])

    def positive(self, column: str, or_zero: bool = False) -> float:
        text = self.text(column)
        try:
            value = float(text.replace(",", ".") if self.has_decimal_comma else text)
        except ValueError:
            value = math.nan
        if not (0 < value < math.inf or (or_zero and value == 0)):
            raise self.error(f"{column} is '{text}', not a positive number such as 1.5e-06")
        return value


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: not UTF-8 text; save it as CSV UTF-8") from None


def records(path: Path, text: str, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for fields in reader:
            yield f"{path}:{line}", [field.strip() for field in fields]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: {error}") from None


def column_names(fields: list[str]) -> list[str]:
    return [re.sub(r"[ -]", "_", field.lower()) for field in fields]


def read_rows(path: Path, key: str, source: str) -> Iterator[Row]:
    """The rows below the header, which is the first line that names `key` among other columns."""
    text = read_text(path)
    for delimiter in DELIMITERS:
        header: list[str] = []
        for place, fields in records(path, text, delimiter):
            names = column_names(fields)
            # Joined files have several headers.
            if key in names and len(names) > 1 and (not header or set(header[:2]) <= set(names)):
                header = names
            elif header and any(fields) and not fields[0].startswith("#"):
                if any(fields[len(header):]):
                    raise InputError(f"{place}: {len(fields)} fields under {len(header)} columns")
                cells: dict[str, list[str]] = {}
                for name, field in zip(header, fields + [""] * len(header)):
                    cells.setdefault(name, []).append(field)
                yield Row(place, cells, has_decimal_comma=delimiter != ",")
        if header:
            return
    raise InputError(f"{path}: no header with the column {key}; is it from {source}?")
