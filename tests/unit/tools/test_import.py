"""bine-import, on files that look like Slurm's and PICO's."""

import io
import re
import tarfile

import pytest

import harness

YAML = """\
---
- topology: racks
  block:
    block_sizes:
      - 2
      - 4
    blocks:
      - block: 01
        nodes: n[1-2]
      - block: no
        nodes: n3, n4
- topology: fabric
  cluster_default: true
  tree:
    switches:
      - switch: top
        children: s[1-2]
      - switch: s1
        nodes: n[1-3]
      - switch: s2
        nodes: n4
- topology: none
  flat: true
"""


@pytest.fixture
def run():
    tool = harness.built(harness.COMPONENT_DIR / "bine-import")
    return lambda *words, **options: harness.run(tool, *words, **options)


@pytest.mark.parametrize("options, groups", [
    ([], "s1,top s1,top s1,top s2,top"),
    (["--topology", "RACKS"], "01,01 01,01 no,01 no,01"),
    (["--topology", "none"], "- - - -"),
])
@pytest.mark.parametrize("text", [YAML, "\ufeff# ours\n" + YAML.replace("nodes", "Nodes")])
def test_a_topology_becomes_a_file_that_bine_reads(run, program, tmp_path, text, options, groups):
    (tmp_path / "in.yaml").write_bytes(text.replace("\n", "\r\n").encode())
    (tmp_path / "out").write_text(run("slurm", tmp_path / "in.yaml", *options).stdout)
    found = harness.run(program("unit/parse_site"), "file", tmp_path / "out", -1, "n[1-4]")
    assert found.stdout.split() == groups.split()


@pytest.mark.parametrize("text, cause", [
    (YAML.replace("true", "false", 1), "no cluster_default; give --topology one of racks, fabric"),
    (YAML.replace("children", "child"), "'child' is none of switch, children, nodes"),
    (YAML.replace("nodes: n4", 'nodes: "n4\\nInclude other"'), "no name or list of names"),
    ("- topology: a\n  torus: {}\n", "exactly one of tree, block, ring and flat"),
    ("SwitchName=s1 Nodes=n1\n", "expected a list"),
    ("- topology: [a\n", "line 2"),
])
def test_a_bad_topology_is_explained(run, tmp_path, text, cause):
    (tmp_path / "in.yaml").write_text(text)
    job = run("slurm", tmp_path / "in.yaml", check=False)
    assert (job.returncode, job.stdout) == (2, "") and cause in job.stderr, job


@pytest.fixture
def tracer(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "leonardo.txt").write_text("".join(
        f"NODE {node:04} RACK 1 CELL {1 + node // 4} ROW 1\n" for node in range(1, 12)))
    jobs = {"a.txt": [f"lrdn{node:04}" for node in range(1, 9)], "b.txt": ["lrdn0001", "lrdn0002"],
            "c.txt": ["viz1", "lrdn0001"], "d.txt": ["nid001255", "nid001256", "nid007977"]}
    with tarfile.open(tmp_path / "jobs.tar.gz", "w:gz") as archive:
        for name, hosts in jobs.items():
            member = tarfile.TarInfo(name)
            data = "\n".join(hosts).encode()
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    (tmp_path / "e.csv").write_bytes(b"\xef\xbb\xbfMPI_Rank;allocation\r\n\r\n2;LRDN0005\r\n"
                                     b"0;lrdn0001.leonardo.local\r\n1;lrdn0004\r\n")
    return tmp_path


def test_hosts_become_groups_and_no_job_is_left_out_silently(run, tracer):
    job = run("pico", tracer / "jobs.tar.gz", tracer / "e.csv", "--csv")
    assert [line.split(",")[1:] for line in job.stdout.splitlines()] \
        == [["nodes", "groups"], ["8", "3+4+1"], ["3", "1+1+1"], ["3", "1+2"]]
    assert "1 jobs that lie in one cell, such as b.txt" in job.stderr
    assert "1 jobs that have a host in no known cell, such as c.txt: 'viz1'" in job.stderr


def test_savings_are_over_the_baseline(run, tracer):
    """On 3+4+1, the flat tree's root sends five times out of its group, where two would do."""
    job = run("pico", tracer / "jobs.tar.gz", "--collective", "bcast", "--baseline", "flattree",
              "--least-nodes", 4)
    savings = dict(re.findall(r"^(\w+) .* (\S+)$", job.stdout, re.M))
    assert (savings["bine_hier"], savings["flattree"]) == ("60.000", "0.000")
