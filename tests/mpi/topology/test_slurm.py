"""Groups under Slurm, whose environment and files are mocked for each rank."""

import re
import socket

import pytest

from jobs import one_for_each_rank

pytestmark = pytest.mark.open_mpi

HOST = socket.gethostname().split(".")[0]
TREE = "TopologyPlugin=topology/tree\n"


@pytest.fixture
def launch(mpirun, program):
    """Runs one rank in each environment. Returns the sizes of the groups, and the log."""
    def run(*environments, **bine):
        command = one_for_each_rank(["env", *environment, program("mpi/communicators"), "sum"]
                                    for environment in environments)
        job = mpirun(len(environments), *command, bine=bine | {"verbose": 1}, timeout=30)
        groups, = re.findall(r"topology of \d+ ranks: nodes \S+, groups ([\d+]+)", job.stderr)
        return groups, job.stderr
    return run


def step(switches, node, pattern=None):
    """What slurmstepd adds to the environment."""
    pattern = pattern or "switch." * (switches.count(".") + 1) + "node"
    return [f"SLURM_TOPOLOGY_ADDR={switches}.{node}", f"SLURM_TOPOLOGY_ADDR_PATTERN={pattern}",
            f"SLURMD_NODENAME={node}"]


@pytest.fixture
def salloc(tmp_path):
    """Writes Slurm's files, and returns what salloc adds to the environment."""
    def allocate(slurm_conf, **topologies):
        (tmp_path / "slurm.conf").write_text(f"ClusterName=mock\n{slurm_conf}")
        for suffix, content in topologies.items():
            (tmp_path / f"topology.{suffix}").write_text(content)
        return ["SLURM_JOB_ID=7", "SLURM_JOB_NUM_NODES=3", f"SLURM_CONF={tmp_path}/slurm.conf"]
    return allocate


@pytest.mark.parametrize("ranks, level, groups", [
    ([step("top..s0", "n1"), step("top..s1", "n2"), step("top.m.s2", "n3"), step("top.m.s3", "n4")],
     1, "1+1+2"),
    ([step("..s0", "n1"), step("..s1", "n2")], 2, "1+1"),
    ([step("top.s0", "n1"), step("top.s[0-1]", "n2"), step("top.s1", "n3")], 0, "2+1"),
    ([step(f"top.leaf.{i // 2}", f"n{i}.lan", "switch.switch.node") for i in range(3)], 0, "2+1"),
    ([step(f"ring{i // 2}:{i % 2}", f"n{i}", "ring:position.node") for i in range(3)], 0, "2+1"),
], ids=["unbalanced", "disconnected", "node on two leaves", "dots in names", "rings"])
def test_addresses_give_these_groups(launch, ranks, level, groups):
    assert launch(*ranks, topology_level=level)[0] == groups


@pytest.mark.parametrize("level, peers, groups", [
    (-1, ["top.m[0-1].s0", "top.m[0-1].s1"], "4+2"),
    (1, ["top.m[0-1].s1", "top..s2"], "4+2"),
])
def test_ranks_beside_mpirun_join_the_group_that_srun_gives(launch, salloc, level, peers, groups):
    job = salloc(TREE, conf=f"SwitchName=s0 Nodes={HOST},n0\nSwitchName=s1 Nodes=n1\n"
                            "SwitchName=s2 Nodes=n2\nSwitchName=m0 Switches=s[0-1]\n"
                            "SwitchName=m1 Switches=s[0-1]\nSwitchName=top Switches=m[0-1],s2\n")
    nodes = [job] + [job + step(switches, f"n{switches[-1]}") for switches in peers]
    found, log = launch(*(node for node in nodes for _ in range(2)), topology_level=level)
    assert found == groups and "WARNING" not in log


def test_ranks_beside_mpirun_ignore_a_topology_conf_that_slurm_ignores(launch, salloc):
    job = salloc("#" + TREE, conf=f"SwitchName=s0 Nodes={HOST}\n")
    found, log = launch(job, job + ["SLURM_TOPOLOGY_ADDR=n1", "SLURM_TOPOLOGY_ADDR_PATTERN=node"])
    assert found == "2" and "WARNING" not in log


@pytest.mark.parametrize("files, cause", [
    ({"yaml": "---\n", "conf": f"SwitchName=s0 Nodes={HOST}\n"}, "topology.yaml; see bine-import"),
    ({"conf": "SwitchName=s0 Nodes=n1\n"}, f"does not list {HOST}"),
    ({}, "topology.conf: No such file"),
], ids=["yaml", "unlisted", "missing"])
def test_ranks_that_cannot_find_their_group_warn_once_and_run(launch, salloc, files, cause):
    job = salloc(TREE, **files)
    found, log = launch(job, job, job + step("s0", "n1"))
    assert found == "2+1" and log.count(cause) == 1


def test_a_file_may_list_slurms_name_for_a_host_and_a_node_on_two_leaves(launch, tmp_path):
    path = tmp_path / "topology.conf"
    path.write_text("SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n[3-5]\n"
                    "SwitchName=c Nodes=n[5-6]\n")
    found, log = launch(*([f"SLURMD_NODENAME=n{i}"] for i in range(1, 7)), topology_file=path)
    assert found == "2+3+1" and "WARNING" not in log


def test_a_file_of_comments_gives_no_groups(launch, tmp_path):
    path = tmp_path / "topology.conf"
    path.write_text("# SwitchName=a Nodes=n[1-2]\n")
    found, log = launch([], [], topology_file=path)
    assert found == "2" and "WARNING" not in log
