"""docs/parameters.md has every parameter that ompi_info shows, with its default."""

import re

import pytest

import harness
from registry import COLLECTIVES

pytestmark = pytest.mark.open_mpi


def as_ompi_info_shows(default):
    if match := re.fullmatch(r"(\d+)([km])", default):
        return str(int(match[1]) << {"k": 10, "m": 20}[match[2]])
    return default


def test_the_table_matches_ompi_info(mpirun):
    job = harness.run("ompi_info", "--parsable", "--param", "coll", "bine", "--level", 9)
    any_collective = rf"^({'|'.join(sorted(COLLECTIVES, key=len, reverse=True))})_"
    actual = {(re.sub(any_collective, "COLLECTIVE_", name), value) for name, value in
              re.findall(r"^mca:coll:bine:param:coll_bine_(\w+):value:(.*)", job.stdout, re.M)}

    page = (harness.SOURCE_DIR / "docs" / "parameters.md").read_text()
    table = page.split("\n## All parameters\n")[1].split("\n## ")[0]
    documented = {(name, as_ompi_info_shows(default.strip(" `"))) for name, default in
                  re.findall(r"^\| `(\w+)` \|([^|]*)\|", table, re.M)}
    assert ("priority", "49") in actual
    assert documented == actual
