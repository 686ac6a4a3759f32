"""What bine finds out about nodes, groups and grids, and what it says about bad input."""

import os
import re
import socket

import pytest

from harness import SPAWNING, SPAWNING_ENVIRONMENT, parameter_name, run, variable
from jobs import one_for_each_rank

HOST = socket.gethostname()


def logged(word, job):
    """What coll_bine_verbose said of each "topology" or "grid"."""
    return re.findall(rf"coll:bine: {word} of \d+ ranks: (.*)", job.stderr)


@pytest.fixture
def derive(mpirun, program):
    """Runs communicators.c."""
    return lambda ranks, steps, **bine: mpirun(ranks, program("mpi/communicators"), *steps.split(),
                                               bine=bine | {"verbose": 1})


@pytest.fixture
def unequal(mpirun, program):
    """Runs one allreduce, with one rank for each list of arguments to `env`."""
    def run(*environments, check=True, **bine):
        command = one_for_each_rank(["env", *environment, program("mpi/communicators"), "sum"]
                                    for environment in environments)
        return mpirun(len(environments), *command, bine=bine, check=check, timeout=30)
    return run


@pytest.mark.open_mpi
def test_one_host_is_one_node_and_only_foreign_communicators_exchange(derive):
    """The world has exchanged in MPI_Init, and logs at its first call."""
    assert logged("topology", derive(3, "sum dup sum foreign sum")) \
        == ["nodes 3, groups 3 (derived)"] * 2 + ["nodes 3, groups 3 (exchanged)"]


@pytest.mark.parametrize("start", ["", "threads"])
@pytest.mark.open_mpi
def test_fakes_follow_processes_into_reordered_and_split_communicators(derive, start):
    job = derive(8, f"{start} reverse sum odd sum foreign sum", fake_nodes="3+1+4",
                 fake_groups="4+3+1")
    assert sorted(logged("topology", job)) == [
        "nodes 1+3+1+3, groups 1+3+4 (derived)", "nodes 2+2, groups 2+2 (derived)",
        "nodes 2+2, groups 2+2 (exchanged)", "nodes 3+1+3+1, groups 4+3+1 (derived)"]


def test_one_rank_with_threads_derives_like_the_others(mpirun, program):
    steps = ("sum", "dup", "sum")
    path = program("mpi/communicators")
    command = one_for_each_rank([[path, *steps]] * 2 + [[path, "threads", *steps]])
    job = mpirun(3, *command, bine={"verbose": 2})
    assert logged("topology", job) == ["nodes 3, groups 3 (derived)"] * 2 * 3


@pytest.mark.parametrize("fakes, nodes", [({}, "5"), ({"fake_nodes": "1"}, "3+2")])
@pytest.mark.open_mpi
def test_spawned_processes_agree_on_their_nodes(mpirun, program, fakes, nodes):
    """11724"""
    job = mpirun(2, program("mpi/spawn"), bine=fakes | {"verbose": 2}, mca=SPAWNING,
                 env=SPAWNING_ENVIRONMENT)
    assert job.stderr.count(f"topology of 5 ranks: nodes {nodes}, groups 5 (exchanged)") == 5


def test_grids_of_cartesian_communicators(derive):
    job = derive(6, "cart=1x3px2 sum dup sum sub sum sub sum")
    assert logged("grid", job) == ["3px2 (logical)"] * 3 + ["2 (logical)"]


def test_cart_dims_wins_at_its_size_and_cart_is_torus_elsewhere(derive):
    job = derive(6, "sum cart=3x2 sum sub sum", cart_dims="2x3", cart_is_torus=1)
    assert logged("grid", job) == ["2px3p (the network)"] * 2 + ["2 (the network)"]


SLURM = [[f"SLURM_TOPOLOGY_ADDR=top.{address}.lan",
          "SLURM_TOPOLOGY_ADDR_PATTERN=switch.switch.switch.node"]
         for address in ("c0.s0.n0", "c1.s2.n1", "c0.s1.n2", "c0.s0.n3")]


@pytest.mark.parametrize("settings, groups, larger", [
    ({}, "2+1+1", ", groups2 3+1"), ({"topology_level": 0}, "2+1+1", ""),
    ({"topology_level": 1}, "3+1", ""), ({"topology_level": 7}, "4", ""),
    ({"topology_from_environment": 0}, "4", ""),
])
def test_groups_from_slurm(unequal, settings, groups, larger):
    job = unequal(*SLURM, verbose=1, **settings)
    assert logged("topology", job) == [f"nodes {groups}, groups {groups}{larger} (derived)"]


def test_groups_from_a_variable_and_one_for_a_host_that_does_not_match(unequal):
    job = unequal(*[[f"PLACE={place}"] for place in ("none", "c1r1", "c1r2", "c2r1", "c1r1")],
                  verbose=1, topology_pattern="env:PLACE:^(c[0-9]+)(r[0-9]+)")
    assert logged("topology", job) == ["nodes 1+2+1+1, groups 1+2+1+1, groups2 1+3+1 (derived)"]
    assert job.stderr.count(f"puts host {HOST} in a group of its own") == 1


def test_a_group_from_the_host_name(unequal):
    job = unequal([], [], verbose=1, topology_pattern="^(.)")
    assert f"is in group {HOST[0]}, by coll_bine_topology_pattern" in job.stderr


@pytest.mark.skipif(not {0, 1} <= os.sched_getaffinity(0), reason="needs cores 0 and 1")
@pytest.mark.parametrize("binding, sockets", [("core:overload-allowed", "sockets 2+2, "),
                                              ("none", "")])
@pytest.mark.open_mpi
def test_bound_ranks_have_sockets_and_unbound_ones_a_flat_node(program, plugin, binding, sockets):
    job = run("mpirun", "-n", 4, "--map-by", "socket:oversubscribe", "--bind-to", binding,
              "--mca", "coll_bine_verbose", 1, program("mpi/communicators"), "sum",
              env={"HWLOC_SYNTHETIC": "package:2 core:1 pu:1", "HWLOC_THISSYSTEM": "1"})
    assert logged("topology", job) == [f"{sockets}nodes 4, groups 4 (derived)"]


@pytest.mark.skipif(not {0, 1} <= os.sched_getaffinity(0), reason="needs cores 0 and 1")
@pytest.mark.parametrize("cores, levels", [("0 1 0 1", "sockets 2+2, "), ("0,1 0,1 0,1 0,1", "")])
@pytest.mark.open_mpi
def test_ranks_that_srun_binds_have_sockets(mpirun, program, tmp_path, cores, levels):
    """Like srun, this launcher tells the ranks nothing. The kernel shows a socket for each core."""
    for core in (0, 1):
        (tmp_path / str(core)).mkdir()
        siblings = f"{core},{2 * core + 2}-{2 * core + 3}\n"
        (tmp_path / str(core) / "core_siblings_list").write_text(siblings)
    mount = ("unshare", "--map-root-user", "--mount", "sh", "-c",
             'for core in 0 1; do mount --bind "$0/$core" /sys/devices/system/cpu/cpu$core/topology'
             ' || exit; done; exec "$@"', tmp_path)
    if run(*mount, "true", check=False).returncode != 0:
        pytest.skip("cannot mount in a namespace")
    command = one_for_each_rank(["taskset", "-c", own, program("mpi/communicators"), "sum"]
                                for own in cores.split())
    job = mpirun(4, *command, launcher=mount, options=["--allow-run-as-root"], bine={"verbose": 1},
                 env={"HWLOC_SYNTHETIC": "core:2 pu:1"})
    assert logged("topology", job) == [f"{levels}nodes 4, groups 4 (derived)"]


@pytest.fixture
def own_files(tmp_path):
    """Arguments to `env` that give each rank its own file named "site", or none."""
    def prepare(*contents):
        for rank, content in enumerate(contents):
            (tmp_path / str(rank)).mkdir()
            if content is not None:
                (tmp_path / str(rank) / "site").write_text(content)
        return [["-C", tmp_path / str(rank), "SLURM_TOPOLOGY_ADDR=n0",
                 "SLURM_TOPOLOGY_ADDR_PATTERN=node"] for rank in range(len(contents))]
    return prepare


@pytest.mark.parametrize("level, groups", [(-1, "2+1+2"), (0, "1+1+1+2")])
def test_groups_from_xnames_and_one_for_hosts_without(unequal, own_files, level, groups):
    ranks = own_files("x1000c0s1b0n0\n", "x1001c0s1b0n0\n", "x1000c3s7b1n1", "nid12\n", None)
    job = unequal(*ranks, verbose=1, xname_file="site", topology_level=level)
    assert logged("topology", job) == [f"nodes {groups}, groups {groups} (derived)"]


def test_a_file_wins_over_slurm_and_may_qualify_the_host(unequal, tmp_path):
    path = tmp_path / "topology.conf"
    path.write_text(f"SwitchName=leaf Nodes={HOST.split('.')[0].upper()}.example.org\n"
                    "SwitchName=core Switches=leaf\n")
    job = unequal(*SLURM, verbose=1, topology_file=path, topology_level=1)
    assert f"is in group core, by {path}" in job.stderr
    assert logged("topology", job) == ["nodes 4, groups 4 (derived)"]
    assert "WARNING" not in job.stderr


def test_an_unlisted_host_gets_one_warning_and_its_own_group(unequal, own_files):
    job = unequal(*own_files("elsewhere a", "elsewhere a", f"{HOST} a"), verbose=1,
                  topology_file="site")
    assert job.stderr.count(f"puts host {HOST} in a group of its own") == 1, str(job)
    assert logged("topology", job) == ["nodes 2+1, groups 2+1 (derived)"]


def assert_stopped_with_one(message, job):
    assert job.returncode != 0
    assert job.stderr.count(message) == 1, str(job)


@pytest.mark.parametrize("contents, message", [
    ([None] * 3, "site: No such file"),
    ([f"{HOST} a", None, None], "site: No such file"),
    (["n1 a\nn2\n"] * 3, "site:2: expected HOST GROUP"),
    (["n[1-3] a\nn2 b\n"] * 3, "site:2: host n2 is in two groups"),
    (["n[0-9999999999] a\n"] * 3, 'site:1: "n[0-9999999999]" expands past the limit'),
], ids=["missing", "missing on some ranks", "malformed", "two groups", "huge range"])
def test_a_bad_file_stops_the_job(unequal, own_files, contents, message):
    assert_stopped_with_one(message, unequal(*own_files(*contents), topology_file="site",
                                             check=False))


@pytest.mark.parametrize("name, value, cause", [
    ("cart_dims", "8xfour", '"four" is not a whole number'),
    ("fake_nodes", "3+", "a number is missing"),
    ("fake_groups", "round-robin:0", '"0" is not a whole number'),
    ("topology_pattern", "^(c[0-9", "a pattern such as"),
    ("topology_level", "leaf", "a whole number"),
])
def test_a_bad_parameter_stops_the_job(unequal, name, value, cause):
    job = unequal([], [], check=False, **{name: value})
    assert_stopped_with_one(f"Parameter: {parameter_name(name)}", job)
    assert cause in job.stderr


@pytest.mark.parametrize("name, value, shown", [
    ("allreduce_algorithm", "fallback", "On rank 0: auto\n  On rank 2: fallback"),
    ("bcast_segment_size", "1k", "On rank 0: 0\n  On rank 2: 1024"),
    ("cart_dims", "4", 'On rank 0: ""\n  On rank 2: "4"'),
    ("strict", "1", "On rank 0: false\n  On rank 2: true"),
    ("priority", "1", "On rank 0: 49\n  On rank 2: 1"),
])
def test_different_settings_stop_the_job(unequal, name, value, shown):
    job = unequal([], [], *[[f"{variable(name)}={value}"]] * 2, check=False)
    assert_stopped_with_one(f"Parameter: {parameter_name(name)}\n  {shown}", job)


def test_ranks_may_differ_in_local_settings(unequal):
    job = unequal([], [f"{variable('report')}=2", f"{variable('cache_size')}=0",
                       f"{variable('verbose')}=2"])
    assert sum(job.served("allreduce").values()) == 1
