"""simulate.py on tiny machines, where the right times can be worked out by hand."""

import csv

import pytest

import harness
from sim import machines

SIMULATE = harness.TESTS_DIR / "bench" / "simulate.py"
MIB = 1 << 20
LINK_SECONDS_PER_MIB = MIB / 12.5e9

# Without correction factors, a message takes its latency plus its bytes over the bandwidth.
PLAIN_MODEL = ["--cfg", "network/model:CM02", "--cfg", "network/crosstraffic:0",
               "--message-cost", "0"]


@pytest.fixture
def simulate(build_dir, tmp_path):
    """Gives the job, and the CSV's rows by algorithm and size."""
    if not (build_dir / "tests" / "bench" / "smpi_runner.la").exists():
        pytest.skip("configure did not find SimGrid")

    def run(arguments, *more, check=True):
        path = tmp_path / "results.csv"
        job = harness.run(SIMULATE, *arguments.split(), *more, "--csv", path, "--build-dir",
                          build_dir, env={"PYTHONDONTWRITEBYTECODE": "1"}, check=check)
        rows = csv.DictReader(path.read_text().splitlines())
        return job, {(row["algorithm"], int(row["bytes"])): row for row in rows}
    return run


def seconds(rows):
    return {key: float(row["simulated_seconds"]) for key, row in rows.items()}


def test_both_sides_pay_the_same_for_one_hop(simulate):
    _, rows = simulate("torus:2 --collective allgather --algorithms ompi,mpich,bine --sizes 2k,2m",
                       "--segment-size", "1m", *PLAIN_MODEL)
    assert len(rows) == 6
    for (_, size), time in seconds(rows).items():
        assert time == pytest.approx(500e-9 + size / 2 / 12.5e9, rel=0.02)


def test_multiport_uses_every_link_of_a_torus(simulate):
    """The sides differ, so a grid that did not match the platform would share links."""
    job, rows = simulate("torus:4x8 --sizes 16m", *PLAIN_MODEL)
    times = {name: time for (name, _), time in seconds(rows).items()}
    one_link = 2 * 16 * 31 / 32 * LINK_SECONDS_PER_MIB
    assert one_link / 4 < times["bine_cart_multiport"] < 1.6 * one_link / 4
    assert one_link / 2 < times["bine_cart"] < 1.2 * one_link
    assert f"{times['ompi'] / times['bine_cart_multiport']:.2f}" in job.stdout.splitlines()[-3]


@pytest.mark.parametrize("collective", ["allgather", "allreduce", "bcast"])
def test_no_algorithm_outruns_a_link_of_the_dragonfly(simulate, collective):
    _, rows = simulate(f"dragonfly:12 --collective {collective} --sizes 8,1m")
    assert {name for name, _ in rows} == {"ompi", "mpich", "auto", "bine", "bine_hier"}
    for (_, size), time in seconds(rows).items():
        assert time > 500e-9 + size * 11 / 12 / 12.5e9


@pytest.mark.parametrize("algorithm, reason", [("bine_cart", "not Cartesian"),
                                               ("nonsense", "no such algorithm")])
def test_a_failed_run_gets_its_reason_and_no_figure(simulate, algorithm, reason):
    job, rows = simulate(f"dragonfly:4 --sizes 8 --algorithms {algorithm},bine", check=False)
    assert job.returncode == 1 and reason in job.stdout
    assert rows[algorithm, 8]["simulated_seconds"] == "" and reason in rows[algorithm, 8]["problem"]
    assert float(rows["bine", 8]["simulated_seconds"]) > 0


def test_a_run_over_the_limit_is_stopped(simulate):
    _, rows = simulate("torus:32x32 --sizes 1g --algorithms bine --time-limit 0.01")
    assert "time limit" in rows["bine", 1 << 30]["problem"]


@pytest.mark.parametrize("arguments", ["torus:4xfour", "dragonfly:1025", "torus:4 --sizes 1t"])
def test_bad_arguments_are_named(arguments):
    job = harness.run(SIMULATE, *arguments.split(), env={"PYTHONDONTWRITEBYTECODE": "1"},
                      check=False)
    assert job.returncode == 2 and f"'{arguments.split()[-1]}'" in job.stderr


def test_allocations_are_seeded_and_uneven():
    first, again, other = (machines.dragonfly(256, seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first.nodes)) == sum(first.groups) == 256
    assert max(first.groups) > 3 * min(first.groups)
