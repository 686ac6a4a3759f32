# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""The findings as one HTML page, which needs no other file and runs no script."""

import math
import os
import time
from collections.abc import Iterable
from html import escape

import host
from findings import LOSS, Case, Findings, Outcome, mean_speedup, size_text
from steps import SIZES

SHOWN_OUTPUT_LETTERS = 6000
# The colour of a cell is full at this speed-up, and at its inverse.
FULL_COLOUR = 4

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 62em; margin: 2em auto; padding: 0 1em; }
h2 { margin-top: 1.8em; }
table { border-collapse: collapse; }
th, td { padding: .2em .7em; text-align: right; vertical-align: top; }
th:first-child, td:first-child, .text th, .text td { text-align: left; }
tr + tr { border-top: 1px solid #e2e2e2; }
pre { background: #f4f4f4; padding: .7em; white-space: pre-wrap; overflow-wrap: anywhere; }
p, code { overflow-wrap: anywhere; }
.verdict { padding: .3em 1em; border-left: .5em solid; }
.verdict p { margin: .4em 0; }
.verdict p:first-child { font-size: 1.3em; font-weight: bold; }
.pass { border-color: #2166ac; background: #eef4fb; }
.fail { border-color: #c2410c; background: #fdf0e9; }
.loss { font-weight: bold; text-decoration: underline; }
"""


def element(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def row_of(cell: str, texts: Iterable[str]) -> str:
    return f"<tr>{''.join(element(cell, text) for text in texts)}</tr>"


def time_text(seconds: float) -> str:
    for unit, name in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")):
        if seconds >= unit:
            return f"{seconds / unit:.3g} {name}"
    return f"{seconds * 1e9:.0f} ns"


def coloured(speedup: float, attributes: str = "") -> str:
    strength = min(abs(math.log(speedup, FULL_COLOUR)), 1)
    colour = f"hsl({210 if speedup >= 1 else 20}, 85%, {100 - 38 * math.sqrt(strength):.0f}%)"
    return f'<td style="background: {colour}"{attributes}>{speedup:.2f}</td>'


def cell_of(case: Case) -> str:
    title = (f"{size_text(case.size)}: stock {time_text(case.stock_seconds)}, "
             f"bine {time_text(case.seconds)}, by {case.ran}")
    return coloured(case.speedup, f' title="{escape(title)}"' + ' class="loss"' * case.is_loss)


def heat_map(findings: Findings) -> list[str]:
    sizes = [int(size.rstrip("km")) << {"k": 10, "m": 20}.get(size[-1], 0)
             for size in SIZES.split(",")]
    rows = [row_of("th", ["", *map(size_text, sizes), "mean"])]
    for collective, cases in findings.by_collective().items():
        # The benchmark rounds a size to whole blocks, and no block is empty.
        cells = {min(sizes, key=lambda size: abs(math.log(size / max(case.size, 1)))): cell_of(case)
                 for case in cases}
        rows.append(f"<tr>{element('td', collective)}"
                    + "".join(cells.get(size, "<td></td>") for size in sizes)
                    + f"{coloured(mean_speedup(cases))}</tr>")
    return [element("h2", "Speed beside stock"),
            element("p", "Stock's time over bine's, from the same processes, with the buffers "
                         "written before each call and read after it. Blue is a gain, orange the "
                         "opposite, and a loss is underlined. Point at a cell for its times."),
            "<table>", *rows, "</table>"]


def losses(findings: Findings) -> list[str]:
    rows = [row_of("td", [case.collective, size_text(case.size), time_text(case.stock_seconds),
                          time_text(case.seconds), f"{case.speedup:.2f}", case.ran])
            for case in findings.losses]
    header = row_of("th", ["collective", "size", "stock", "bine", "speed-up", "algorithm"])
    return [element("h2", "Losses"),
            element("p", f"{'Every case' if rows else 'There is no case'} in which three quarters "
                         f"of the batches are below {LOSS}."),
            *(["<table>", header, *rows, "</table>"] if rows else [])]


def settings(findings: Findings) -> list[str]:
    parts = [element("h2", "Settings to adopt")]
    if findings.problems:
        return parts + [element("p", "None, until the problems are mended.")]
    if findings.model:
        parts += [element("p", f"The cost model as measured here, for {host.PLACE_OF_SETTINGS}:"),
                  element("pre", "\n".join(findings.model))]
    if findings.groups:
        parts += [element("p", "Timing has found groups among these hosts. Unless the doctor names "
                               "a source of the topology, list all hosts in this way in a file, "
                               f"and name that in {host.parameter('topology_file')}:"),
                  element("pre", "\n".join(findings.groups))]
    else:
        parts.append(element("p", "Timing has found no groups among these hosts."))
    if rules := findings.rules():
        parts += [element("p", "These rules hand the losses to stock. Adopt those that a second "
                               "run confirms, or let bine-bench --tune look for a faster "
                               "algorithm:"),
                  element("pre", "\n".join(rules))]
    return parts


def step(outcome: Outcome) -> str:
    job = outcome.job
    said = "\n".join([f"$ {job.command}", job.errors[:SHOWN_OUTPUT_LETTERS]])
    summary = "; ".join(outcome.problems) or outcome.remark or "ok"
    return (f"<tr>{element('td', outcome.name)}{element('td', f'{job.seconds:.1f} s')}"
            f"<td><details{' open' * bool(outcome.problems)}>{element('summary', summary)}"
            f"{element('pre', said)}</details></td></tr>")


def render(findings: Findings) -> str:
    title = f"Acceptance test of coll/bine {os.environ['COLL_BINE_VERSION']}"
    return "\n".join([
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        element("title", title), f"<style>{STYLE}</style></head><body>", element("h1", title),
        f"<p>{time.strftime('%Y-%m-%d %H:%M')}, with {element('code', findings.launcher)}</p>",
        f'<div class="verdict {"fail" if findings.problems else "pass"}">',
        *(element("p", line) for line in findings.verdict()), "</div>",
        *(heat_map(findings) + losses(findings) if findings.cases else []),
        *settings(findings),
        element("h2", "The doctor"), element("pre", findings.doctor),
        element("h2", "Steps"), '<table class="text">', *map(step, findings.outcomes), "</table>",
        "</body></html>\n"])
