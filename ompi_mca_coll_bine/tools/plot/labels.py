# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""Numbers and users' text, as a picture shows them."""


def scaled(value: float, base: int, units: list[str]) -> str:
    power = 0
    while power + 1 < len(units) and value >= base ** (power + 1):
        power += 1
    number = value / base ** power
    return f"{number:.{4 if number >= 999 else 3}g} {units[power]}"


def size_text(size: float) -> str:
    return scaled(size, 1024, ["B", "KiB", "MiB", "GiB"])


def exact_size_text(size: int) -> str:
    """As an MCA parameter takes it."""
    for unit, suffix in ((1 << 20, "m"), (1 << 10, "k")):
        if size % unit == 0:
            return f"{size // unit}{suffix}"
    return str(size)


def time_text(seconds: float) -> str:
    return scaled(round(seconds * 1e9, 3), 1000, ["ns", "µs", "ms", "s"])


def rate_text(bits_per_second: int) -> str:
    return scaled(bits_per_second, 1000, ["bit/s", "kbit/s", "Mbit/s", "Gbit/s"])


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def literal(text: str) -> str:
    """Keeps matplotlib from reading formulas, and control characters out of SVG."""
    printable = (letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    return "".join(printable).replace("$", r"\$")
