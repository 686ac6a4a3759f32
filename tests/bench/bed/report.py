"""Shows bine-bench's rows with the traffic on the uplinks and its bounds."""

import csv
from statistics import geometric_mean
from typing import TextIO

from bed.bounds import lower_bound
from bed.forms import blocking_name, form_of
from bed.layout import Layout
from bed.network import traffic_from_counters

MIB = 1 << 20

Row = dict[str, str]

CASE = "{:<25} {:>8}  {:<22}"
FIGURES = " {:>7} {:>7} {:>7} {:>8} {:>9} " + " {:>6} {:>6} {:>6} " * 2
TITLES = (f"{'':58} {'milliseconds':^23} {'':18}  {'MiB, all uplinks':^20}  {'MiB, busiest':^20}",
          (CASE + FIGURES).format("collective", "bytes", "algorithm", "stock", "bine", "bound",
                                  "speed-up", "quartiles", *["stock", "bine", "bound"] * 2))
SUMMARY = "{:<22} {:<11} {:>7} {:>7} {:>7} {:>7}  {}"


def size_text(size: int) -> str:
    for unit, suffix in ((MIB, "m"), (1 << 10, "k")):
        if size > 0 and size % unit == 0:
            return f"{size // unit}{suffix}"
    return str(size)


def candidate_label(row: Row) -> str:
    segment = int(row["segment_bytes"])
    return row["algorithm"] + (f"/{size_text(segment)}" if segment else "")


def case_of(row: Row) -> tuple[str, ...]:
    """What the forms of one case share."""
    return blocking_name(row["collective"]), row["bytes"], candidate_label(row), row["radix"]


def figures_text(row: Row) -> str:
    def milliseconds(column: str) -> str:
        value = float(row[column]) * 1000
        return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"

    times = map(milliseconds, ("stock_seconds", "seconds", "bound_seconds"))
    volumes = (f"{float(row[f'{side}{column}']) / MIB:.2f}"
               for column in ("uplink_bytes", "busiest_bytes") for side in ("stock_", "", "bound_"))
    speedup, lower, upper = (float(row[f"speedup{part}"]) for part in ("", "_q1", "_q3"))
    return FIGURES.format(*times, f"{speedup:.2f}", f"{lower:.2f}-{upper:.2f}", *volumes)


class Report:
    def __init__(self, layout: Layout, bits_per_second: int, with_topology: bool,
                 csv_file: TextIO | None) -> None:
        self.layout = layout
        self.bits_per_second = bits_per_second
        self.with_topology = with_topology
        self.csv_file = csv_file
        self.rows: list[Row] = []

    def bed_columns(self, row: Row) -> Row:
        bound = lower_bound(blocking_name(row["collective"]), int(row["bytes"]),
                            self.layout.ranks_per_counted_cluster)
        columns = {
            "layout": str(self.layout),
            "interleaved": str(int(self.layout.interleaved)),
            "topology": str(int(self.with_topology)),
            "link_bits_per_second": str(self.bits_per_second),
            "bound_seconds": f"{bound.busiest * 8 / self.bits_per_second:.6g}",
            "bound_uplink_bytes": f"{bound.total:.0f}",
            "bound_busiest_bytes": f"{bound.busiest:.0f}",
        }
        for side in ("", "stock_"):
            total = busiest = ""
            if row["status"] == "ok":
                traffic = traffic_from_counters(float(row[f"{side}counted_sum"]),
                                                float(row[f"{side}counted_max"]))
                total, busiest = f"{traffic.total:.0f}", f"{traffic.busiest:.0f}"
            columns |= {f"{side}uplink_bytes": total, f"{side}busiest_bytes": busiest}
        return columns

    def add(self, bench_row: Row) -> None:
        row = bench_row | self.bed_columns(bench_row)
        if not self.rows:
            print("", *(title.rstrip() for title in TITLES), sep="\n")
        case = CASE.format(row["collective"], size_text(int(row["bytes"])), candidate_label(row))
        outcome = (figures_text(row) if row["status"] == "ok"
                   else f" {row['status']}: {row['reason']}")
        print((case + outcome).rstrip(), flush=True)
        if self.csv_file is not None:
            writer = csv.DictWriter(self.csv_file, list(row), lineterminator="\n")
            if not self.rows:
                writer.writeheader()
            writer.writerow(row)
            self.csv_file.flush()
        self.rows.append(row)

    def print_summary(self) -> None:
        """Each form's speed-up over stock, and bine's time in it over bine's blocking time."""
        timed = [row for row in self.rows if row["status"] == "ok"]
        blocking_seconds = {case_of(row): float(row["seconds"]) for row in timed
                            if form_of(row["collective"]) == "blocking"}
        groups: dict[tuple[str, str], list[Row]] = {}
        for row in timed:
            groups.setdefault((candidate_label(row), form_of(row["collective"])), []).append(row)
        if groups:
            print("", SUMMARY.format("speed-up", "form", "cases", "worst", "best", "geomean",
                                     "bine's time over blocking"), sep="\n")
        for (label, form), rows in groups.items():
            speedups = [float(row["speedup"]) for row in rows]
            figures = (f"{summarise(speedups):.2f}" for summarise in (min, max, geometric_mean))
            lags = [float(row["seconds"]) / blocking_seconds[case_of(row)] for row in rows
                    if form != "blocking" and case_of(row) in blocking_seconds]
            lag = f"{geometric_mean(lags):.2f}, at most {max(lags):.2f}" if lags else ""
            print(SUMMARY.format(label, form, len(rows), *figures, lag).rstrip())
