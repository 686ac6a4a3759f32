"""Brings the table in docs/algorithms.md and released/algorithms.txt up to date with the build."""

import itertools

import harness
import registry

GUIDE = harness.SOURCE_DIR / "docs" / "algorithms.md"
RELEASED = harness.TESTS_DIR / "released" / "algorithms.txt"
MARKER = "<!-- The rest is generated from the registry by tests/helpers/algorithm_table.py. -->\n"
COMMAND = "python3 tests/helpers/algorithm_table.py"

BYTES = 1 << 20


def table_line(row):
    names = ", ".join(f"`{name}`" for name in [row["name"], *row["aliases"]])
    cost = row["cost"]
    figures = ["", ""]
    if cost:
        figures = [cost["rounds"], f"{cost['busiest_rank'] / max(cost['bytes'], 1):.2f}"]
    cells = [row["number"], names, ", ".join(row["needs"]), ", ".join(row["tags"]), *figures,
             row["description"]]
    return "| " + " | ".join(map(str, cells)) + " |\n"


def current_guide():
    on_nodes = registry.rows("--groups", 8, "--ranks-per-node", 8, "--bytes", BYTES)
    on_torus = registry.rows("--torus", "8x8", "--bytes", BYTES)
    rows = [row if row["cost"] else other for row, other in zip(on_nodes, on_torus)]
    text = GUIDE.read_text().split(MARKER)[0] + MARKER
    for collective, group in itertools.groupby(rows, lambda row: row["collective"]):
        text += (f"\n### {collective}\n\n"
                 "| Number | Name, aliases | Needs | Tags | Rounds | Load | Description |\n"
                 "|--:|---|---|---|--:|--:|---|\n" + "".join(map(table_line, group)))
    return text


def current_numbers():
    """Lines of a collective, a number, and a name or alias."""
    return [f"{row['collective']} {row['number']} {name}" for row in registry.rows()
            for name in [row["name"], *row["aliases"]]]


def released_numbers():
    return RELEASED.read_text().splitlines()


def main():
    GUIDE.write_text(current_guide())
    # Only ever appends, so that regenerating cannot hide a changed number.
    released = released_numbers()
    with RELEASED.open("a") as file:
        file.writelines(f"{line}\n" for line in current_numbers() if line not in released)


if __name__ == "__main__":
    main()
