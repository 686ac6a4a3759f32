"""Every registered algorithm is right. `bine verify` alone tries more sizes, and larger ones."""

import random

import pytest

import harness
import registry


def sizes_for(row):
    """All to 17 and a seeded sample of larger ones, which differs from row to row."""
    dice = random.Random(f"{row['collective']} {row['name']}")
    sizes = {*range(1, 18), 64, *dice.sample(range(18, 33), 2), *dice.sample(range(33, 129), 3)}
    # Bine's index arithmetic differs from size to size. On hierarchies and grids cases cost more.
    if row["tags"] == ["bine"] and "grid" not in row["needs"]:
        sizes |= {*range(18, 25), *range(32, 67), *dice.sample(range(67, 128), 8), 128, 171, 258}
    return sorted(sizes)


@pytest.mark.parametrize("collective", registry.COLLECTIVES)
def test_every_algorithm_passes(bine_tool, collective):
    def verify(row):
        sizes = ",".join(map(str, sizes_for(row)))
        job = harness.run(bine_tool, "verify", collective, row["name"], "--ranks", sizes)
        assert job.stdout.split()[1:3] == [row["name"], "ok"], job

    assert registry.on_all_cores(verify, registry.rows(collective))
