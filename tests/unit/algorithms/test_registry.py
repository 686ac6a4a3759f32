"""The names in the registry, `bine list`, and what is derived from it."""

import json
import re

import pytest

import algorithm_table
import harness
import registry

DIRECT = ("pair pair_light_barrier pair_mpi_barrier pair_one_barrier "
          "ring ring_light_barrier ring_mpi_barrier ring_one_barrier")
SIMGRID = {
    "allgather": "2dmesh 3dmesh bruck GB loosely_lr lr NTSLR NTSLR_NB pair rdb rhv ring SMP_NTS "
                 "smp_simple spreading_simple",
    "allgatherv": "GB pair ring",
    "allreduce": "lr NTS rab1 rab2 rab_rdb rab_reduce_scatter rab_rsag rdb smp_binomial "
                 "smp_binomial_pipeline smp_rdb smp_rsag smp_rsag_lr smp_rsag_rab redbcast",
    "alltoall": f"2dmesh 3dmesh bruck rdb simple {DIRECT}",
    "alltoallv": f"bruck {DIRECT}",
    "bcast": "arrival_nb arrival_pattern_aware arrival_pattern_aware_wait arrival_scatter "
             "binomial_tree flattree flattree_pipeline NTSB NTSL NTSL_Isend scatter_LR_allgather "
             "scatter_rdb_allgather SMP_binary SMP_binomial SMP_linear",
    "reduce": "arrival_pattern_aware binomial flat_tree NTSL scatter_gather",
}
PICO = {
    "allgather": "recursive_doubling neighbour_ring k_bruck sparbit",
    "allreduce": "recursive_doubling ring rabenseifner",
    "bcast": "binomial scatter_allgather",
    "gather": "linear binomial",
    "reduce_scatter": "recursive_halving recursive_distance_doubling ring butterfly",
    "scatter": "linear binomial",
}


@pytest.fixture
def bine(bine_tool):
    return lambda line, **options: harness.run(bine_tool, *line.split(), **options)


def names_of(row):
    return [row["name"], *row["aliases"]]


@pytest.mark.parametrize("tag, names, count", [("simgrid", SIMGRID, 75), ("pico", PICO, 17)])
def test_every_borrowed_name_resolves_to_a_row_with_its_tag(bine, tag, names, count):
    pairs = [(collective, name) for collective in names for name in names[collective].split()]
    assert len(set(pairs)) == count
    rows = {(row["collective"], name): row["name"] for row in registry.rows("--tag", tag)
            for name in names_of(row)}
    for collective, name in pairs:
        assert bine(f"show {collective} {name} --ranks 8").stdout \
            .startswith(f"{collective} {rows[collective, name]}: ")


@pytest.mark.parametrize("collective, duplicates", [
    ("allgather", "NTSLR lr neighbour_ring"),
    ("allgather", "rdb recursive_doubling"),
    ("allreduce", "ring lr NTS"),
    ("allreduce", "rabenseifner rab_rdb rab_reduce_scatter rab_rsag"),
    ("allreduce", "recursive_doubling rdb"),
    ("allreduce", "smp_rsag_lr smp_rsag"),
    ("bcast", "NTSL NTSL_Isend"),
    ("bcast", "binomial_tree binomial"),
    ("bcast", "scatter_rdb_allgather scatter_allgather"),
])
def test_duplicates_are_aliases_in_every_command(bine, collective, duplicates):
    name, *aliases = duplicates.split()
    for command in ("show {} {} --ranks 6", "verify {} {} --ranks 6", "traffic {} {} --groups 2+4"):
        assert {bine(command.format(collective, alias.upper())).stdout for alias in aliases} \
            == {bine(command.format(collective, name)).stdout}


@pytest.mark.parametrize("collective", registry.COLLECTIVES)
def test_names_are_distinct_and_numbers_rise(collective):
    rows = registry.rows(collective)
    names = ["auto", "fallback", "all"] + [name.lower() for row in rows for name in names_of(row)]
    assert len(names) == len(set(names))
    numbers = [1, *(row["number"] for row in rows), 128]
    assert numbers == sorted(set(numbers))


def test_released_names_keep_their_numbers():
    released = algorithm_table.released_numbers()
    assert released and not set(released) - set(algorithm_table.current_numbers()), \
        "users' settings depend on these lines of released_algorithms.txt"


def test_the_table_in_the_guide_is_current():
    is_current = algorithm_table.GUIDE.read_text() == algorithm_table.current_guide()
    assert is_current, f"docs/algorithms.md is stale; after make, run: {algorithm_table.COMMAND}"


def test_table(bine):
    listing = bine("list AllGather --ranks 6 --bytes 6k").stdout
    assert listing.startswith("allgather, with costs for 6.00 KiB on 6 ranks\n")
    assert re.search(r"^ +7 +bine_send +power_of_two +bine +- +- +Bine butterfly", listing, re.M)
    assert re.search(r"^ +25 +NTSLR +- +simgrid,pico +5 +5.00 KiB +Neigh.*\(aliases: lr ", listing,
                     re.M)
    assert "bine_latency" not in listing
    assert listing in bine("list --ranks 6 --bytes 6k").stdout


@pytest.mark.parametrize("options, name, rounds, vectors", [
    ("--ranks 16", "ring", 30, 2 * 15 / 16),
    ("--ranks 16", "recursive_doubling", 4, 4),
    ("--ranks 16", "recursive_exchange", 2, 6),
    ("--ranks 16 --radix 16", "recursive_exchange", 1, 15),
    ("--groups 4 --ranks-per-node 4", "smp_rdb", 6, 4),
    ("--torus 4x4", "bine_cart", 8, 2 * 15 / 16),
])
def test_costs_follow_the_options(options, name, rounds, vectors):
    rows = registry.rows("allreduce", "--bytes", "64k", *options.split())
    assert [row["cost"] for row in rows if row["name"] == name] \
        == [{"ranks": 16, "bytes": 65536, "rounds": rounds, "busiest_rank": vectors * 65536}]


def test_filters_by_tag(bine):
    everything = registry.rows()
    for tag in {tag for row in everything for tag in row["tags"]}:
        assert registry.rows("--tag", tag.upper()) \
            == [row for row in everything if tag in row["tags"]]
    assert registry.rows("alltoallv", "--tag", "pico") == []
    assert "alltoallv" not in bine("list --tag pico").stdout


def test_pico_descriptors(bine, tmp_path):
    bine(f"list --pico {tmp_path}/new")
    files = {name: json.loads((tmp_path / f"new/{name}.json").read_text())
             for name in registry.COLLECTIVES}
    assert {(collective, name, entry["selection"])
            for collective, entries in files.items() for name, entry in entries.items()} \
        == {(row["collective"], row["name"], row["number"]) for row in registry.rows()}
    assert files["bcast"]["NTSB"] == {
        "desc": "Pipelined binary tree", "version": bine("--version").stdout.split()[1],
        "selection": 23, "tags": ["is_segmented", "simgrid"]}

    def conditions(name):
        (constraint,) = files["alltoall"][name]["constraints"]
        assert constraint["key"] == "comm_sz"
        return [(each["operator"], each["value"]) for each in constraint["conditions"]]
    assert conditions("pair") == [("is_power_of_two", True)]
    assert conditions("3dmesh") == [(">=", 8), ("<=", 256)]


def test_picos_runner_gets_the_fields_that_it_reads(bine, tmp_path):
    """Those of config/parse_test.py and selector/change_dynamic_rules.py, in one file."""
    bine(f"list --pico {tmp_path}")
    config = json.loads((tmp_path / "algorithm_config.json").read_text())["collective"]
    assert list(config) == ["ALLGATHER", "ALLREDUCE", "ALLTOALL", "BCAST", "GATHER", "REDUCE",
                            "REDUCE_SCATTER", "SCATTER"]
    assert {(collective, name) for collective in config for name in config[collective]} \
        == {(row["collective"].upper(), row["name"] + "_coll_bine") for row in registry.rows()
            if row["collective"].upper() in config}
    assert config["BCAST"]["NTSB_coll_bine"] == {
        "desc": "Pipelined binary tree", "library": {"ompi": "4.1.0"}, "dynamic_rule": 0,
        "tags": ["coll_bine", "is_segmented", "simgrid"]}
    assert config["ALLTOALL"]["pair_coll_bine"]["constraints"] \
        == [{"key": "comm_sz", "conditions": [{"operator": "is_power_of_two", "value": True}]}]


def test_picos_runner_forces_bines_algorithms_and_keeps_bine_out_of_others(bine, tmp_path):
    """No setting outlives its run. The runner is a child of the shell that sources the wrapper."""
    bine(f"list bcast --pico {tmp_path}")
    script = """
        run_bench() { echo "$@" $(env | grep ^OMPI_MCA_coll_bine_ | cut -c 20- | sort); }
        source coll_bine.sh; source coll_bine.sh
        export COLLECTIVE_TYPE=BCAST SEGSIZE=4096
        bash -ec 'SEGMENTED=yes run_bench 8 NTSB_coll_bine int32
                  SEGMENTED=no run_bench 8 bine_coll_bine int32
                  SEGMENTED=no run_bench 8 chain_ompi int32'"""
    assert harness.run("bash", "-ec", script, cwd=tmp_path).stdout.splitlines() == [
        "8 NTSB_coll_bine int32 bcast_algorithm=NTSB bcast_segment_size=4096 strict=1",
        "8 bine_coll_bine int32 bcast_algorithm=bine strict=1",
        "8 chain_ompi int32 priority=-1"]


def test_pico_takes_the_filters_and_names_a_path_that_it_cannot_write(bine, tmp_path):
    bine(f"list gather --tag pico --pico {tmp_path}")
    assert {path.name for path in tmp_path.iterdir()} \
        == {"gather.json", "algorithm_config.json", "coll_bine.sh"}
    path = tmp_path / "gather.json"
    assert list(json.loads(path.read_text())) == ["linear", "binomial"]
    job = bine(f"list --pico {path}", check=False)
    assert job.returncode == 1 and f"cannot write {path}/" in job.stderr, job
