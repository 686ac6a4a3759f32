"""The arrival-aware algorithms follow the order in which ranks enter; see arrival.c."""

import pytest

from jobs import forcing

pytestmark = pytest.mark.open_mpi

# The program reads this PML's queues.
OB1 = {"pml": "ob1"}

BCASTS = ["arrival_pattern_aware", "arrival_pattern_aware_wait", "arrival_scatter"]

# The root is 2. Ranks 3, 5 and 0 come together, then 1, then 4. The vector has 300 kB.
STRAGGLERS = {(2, 1): 300, (2, 4): 300}
CHAIN = {(2, 3): 300, (3, 5): 300, (5, 0): 300} | STRAGGLERS
SCATTER_AND_RING = {(2, 3): 100, (2, 5): 100, (2, 0): 100,
                    (3, 5): 200, (5, 0): 200, (0, 3): 200} | STRAGGLERS
CHAIN_BACKWARDS = {(receiver, sender): size for (sender, receiver), size in CHAIN.items()}


@pytest.mark.parametrize("collective, algorithm, pushed, kilobytes", [
    ("bcast", "arrival_pattern_aware", 2, CHAIN),
    ("bcast", "arrival_nb", 2, CHAIN),
    ("bcast", "arrival_pattern_aware_wait", 0, CHAIN),
    ("bcast", "arrival_scatter", 0, SCATTER_AND_RING),
    ("reduce", "arrival_pattern_aware", 0, CHAIN_BACKWARDS),
])
def test_early_ranks_leave_before_late_ones_enter(mpirun, program, tmp_path, collective, algorithm,
                                                  pushed, kilobytes):
    monitoring = {"coll": "bine,tuned,monitoring", "pml": "ob1,monitoring",
                  "pml_monitoring_enable": 2, "pml_monitoring_enable_output": 3,
                  "pml_monitoring_filename": tmp_path / "rank"}
    mpirun(6, program("mpi/arrival"), "waves", collective, pushed,
           bine=forcing(algorithm, [collective]), mca=monitoring)
    rows = [line.split() for path in tmp_path.glob("rank.*.prof")
            for line in path.read_text().splitlines() if line.startswith("I\t")]
    # Whole kilobytes leave out the seats and the discovery.
    sent = {(int(row[1]), int(row[2])): int(row[3]) // 1000 for row in rows}
    assert {pair: size for pair, size in sent.items() if size} == kilobytes


@pytest.mark.parametrize("sends, bcasts", [("standard", 1000), ("synchronous", 100)])
@pytest.mark.parametrize("algorithm", BCASTS)
def test_random_delays_and_roots_leave_no_stray_message(mpirun, program, algorithm, sends, bcasts):
    """Every third call is a reduce."""
    job = mpirun(6, program("mpi/arrival"), "random", bcasts * 3 // 2, sends, mca=OB1,
                 bine=forcing(algorithm, ["bcast"]) | forcing("arrival_pattern_aware", ["reduce"]))
    assert job.served("bcast") == {algorithm: bcasts}
    assert job.served("reduce") == {"arrival_pattern_aware": bcasts // 2}


def test_an_error_leaves_no_receive_behind(mpirun, program):
    job = mpirun(3, program("mpi/arrival"), "failure", mca=OB1,
                 bine=forcing("arrival_pattern_aware", ["bcast"]))
    assert job.served("bcast") == {"arrival_pattern_aware": 2}
