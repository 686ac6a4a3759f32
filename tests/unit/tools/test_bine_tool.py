"""The command line of `bine`."""

import json
import re
import shutil

import pytest

import harness

COMPONENT_PATH = "OMPI_MCA_mca_base_component_path"


@pytest.fixture
def bine(bine_tool):
    return lambda line, **options: harness.run(bine_tool, *line.split(), **options)


def test_version(bine):
    assert re.fullmatch(r"bine \d+\.\d+\.\d+\n", bine("--version").stdout)


@pytest.mark.parametrize("command", ["list", "show", "verify", "traffic", "env"])
def test_help(bine, command):
    assert f"\n  {command} " in bine("--help").stdout
    assert bine(f"{command} --help").stdout.startswith(f"Usage: bine {command}")


def test_needs_no_mpi(bine_tool):
    assert "libmpi" not in harness.run("ldd", bine_tool).stdout


def test_show_takes_any_letter_case_or_a_number(bine):
    expected = bine("show bcast bine_latency --ranks 5").stdout
    assert bine("show BCAST Bine_Latency --ranks=5").stdout == expected
    assert bine("show bcast 3 --ranks 5").stdout == expected


@pytest.mark.parametrize("line", ["list {}", "show {} shm --ranks 3", "verify {} shm --ranks 3",
                                  "traffic {} --groups 2+1"])
def test_all_forms_of_a_collective_have_the_same_plans(bine, line):
    expected = bine(line.format("allreduce")).stdout
    assert bine(line.format("Iallreduce")).stdout == expected
    assert bine(line.format("allreduce_init")).stdout == expected


def test_show_has_every_slice_of_every_chunk(bine):
    """A long allreduce in a node goes in chunks, and each rank reduces a slice of each."""
    shown = bine("show allreduce shm --ranks 3 --bytes 384k").stdout
    assert "393216 B in blocks of 65536 B" in shown
    assert sorted(re.findall(r"(\d) -> (\d)  reduce (\d)", shown)) == sorted(
        (str(sender), str(block % 3), str(block))
        for block in range(6) for sender in range(3) if sender != block % 3)


def test_show_for_one_rank(bine):
    assert bine("show scatter bine --ranks 8 --rank 3").stdout.splitlines()[1:] == [
        "round 0", "  0 -> 3  copy 2-5", "round 1", "  3 -> 4  copy 4-5",
        "round 2", "  3 -> 2  copy 2"]


def test_show_tells_packed_blocks_from_separate_messages(bine):
    line = "show reduce_scatter_block {} --ranks 10 --rank 0"
    assert "0 -> 1  reduce 3,6 (2 messages)" in bine(line.format("bine_block_by_block")).stdout
    assert "0 -> 1  reduce 3,6 (packed)" in bine(line.format("bine_permute")).stdout


def test_show_names_the_receive_buffer_of_an_alltoall(bine):
    assert "0 -> 1  copy 1 into r0" in bine("show alltoall bine --ranks 2").stdout


def test_bytes_choose_the_variant(bine):
    def steps(algorithm, size):
        return bine(f"show allreduce {algorithm} --ranks 8 --bytes {size}").stdout.split(":", 1)[1]
    assert steps("bine", "64") == steps("bine_latency", "64")
    assert steps("bine", "2GiB") == steps("bine_bandwidth", "2GiB") != steps("bine_latency", "2GiB")


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_an_arrow_per_message(bine, tmp_path):
    source = tmp_path / "tree.dot"
    source.write_text(bine("show bcast bine_latency --ranks 4 --dot").stdout)
    job = harness.run("dot", "-Tjson", source)
    graph = json.loads(job.stdout)
    names = [node["name"] for node in graph["objects"]]
    arrows = {(names[edge["tail"]], names[edge["head"]]) for edge in graph["edges"]
              if edge.get("dir") != "none"}
    assert arrows == {("0@0", "3@1"), ("0@1", "1@2"), ("3@1", "2@2")}
    assert job.stderr == ""


def test_verify_selects_by_algorithm_ranks_and_root(bine):
    def cases(options):
        return int(bine(f"verify bcast bine {options}").stdout.split()[-2])
    assert cases("--ranks 3-4,7") == (3 + 4 + 7) * cases("--ranks 7 --root 6")

    lines = bine("verify --algorithm BINE_LATENCY --ranks 4").stdout.splitlines()
    assert [line.split()[0] for line in lines[:-1]] == ["allreduce", "bcast", "reduce"]


def test_verify_tries_many_radices_unless_given_one(bine):
    def cases(algorithm, options=""):
        return int(bine(f"verify allgather {algorithm} --ranks 9 {options}").stdout.split()[-2])
    assert cases("k_bruck") > cases("k_bruck", "--radix 3") == cases("bruck")


def test_verify_says_what_it_skips(bine):
    assert re.search(r"bine_send +skipped: .*power of two",
                     bine("verify --collective allgather --ranks 6").stdout)


def evaluate_env(bine_tool, component_path, times=1):
    script = 'eval "$("$0" env)"; ' * times + f'printf "%s\\n" "${COMPONENT_PATH}" "$PATH"'
    job = harness.run("/bin/sh", "-ec", script, bine_tool,
                      env={COMPONENT_PATH: component_path, "PATH": "/my tools"})
    return [line.split(":") for line in job.stdout.splitlines()]


def test_env_keeps_open_mpis_own_components(bine_tool):
    components, path = evaluate_env(bine_tool, "")
    assert components[0].endswith("/openmpi")
    assert components[1:] == [harness.system_component_dir(), "USER_DEFAULT"]
    assert path[0].endswith("/bin") and path[1:] == ["/my tools"]


def test_env_keeps_and_quotes_the_users_components(bine_tool):
    own = "/it's my $HOME/components"
    components, _ = evaluate_env(bine_tool, own, times=2)
    assert components[1:] == [own]


@pytest.mark.parametrize("line, message", [
    ("", "Usage: bine"),
    ("lsit", "'lsit'; valid names: list show verify traffic env"),
    ("list allreduc", "'allreduc'; valid names: allgather allgatherv allreduce"),
    ("list bcast reduce", "unexpected 'reduce'"),
    ("list --tag simgird", "'simgird'; valid names: bine simgrid pico"),
    ("list --json --pico out", "not both"),
    ("list --ranks 4097", "from 1 to 4096"),
    ("show bcast knomial --ranks 4 --radix 1", "--radix takes a number from 2 to 64"),
    ("show bcast binomial --ranks 4 --radix 3", "binomial_tree has no radix"),
    ("verify --radix 65", "--radix takes a number from 2 to 64"),
    ("show bcast", "usage: bine show"),
    ("show bcast bine", "--ranks"),
    ("show bcast bnie --ranks 4", "'bnie'; valid names: bine bine_latency bine_bandwidth"),
    ("show bcast bine --ranks", "--ranks needs a value"),
    ("show bcast bine --ranks 0", "from 1 to 4096"),
    ("show bcast bine --ranks 4x", "not '4x'"),
    ("show bcast bine --ranks 4 --root 4", "--root takes a number from 0 to 3"),
    ("show bcast bine --ranks 4 --rank -1", "--rank takes a number from 0 to 3"),
    ("show bcast bine --ranks 4 --bytes lots", "not 'lots'"),
    ("show bcast bine --ranks 129 --dot", "at most 128 ranks"),
    ("show allreduce bine --ranks 4 --root 1", "allreduce has no root"),
    ("show allgather bine_send --ranks 6", "power of two"),
    ("verify --algorithm bnie", "'bnie'; valid names: bine "),
    ("verify --rank 4", "unknown option '--rank'"),
    ("verify --ranks 4097", "from 1 to 4096"),
    ("verify --ranks 1-99999999999999999999", "from 1 to 4096"),
    ("verify --ranks 8-4", "not '8-4'"),
    ("verify --ranks 4,", "not '4,'"),
    ("verify --ranks 4 --root 4", "from 0 to 3"),
    ("verify bcast --collective reduce", "not both"),
    ("verify allgather bine_send --ranks 6", "nothing was verified"),
])
def test_bad_input(bine, line, message):
    job = bine(line, check=False)
    assert job.returncode == 2 and message in job.stderr, job
