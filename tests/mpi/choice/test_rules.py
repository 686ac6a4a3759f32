"""coll_bine_COLLECTIVE_rules in a job. unit/test_rule_syntax.py has the syntax."""

import pytest

import harness
from jobs import UNSUPPORTED


@pytest.fixture
def calls(mpirun, program):
    """Runs calls.c, with the report."""
    def run(arguments, bine, ranks=3, **options):
        return mpirun(ranks, program("mpi/calls"), *arguments.split(), bine=bine | {"report": 1},
                      **options)
    return run


def test_rules_choose_by_bytes_ranks_and_nodes_unless_an_algorithm_is_forced(calls):
    job = calls("bcast allreduce --count 101 allreduce --ranks 2 allreduce", {
        "allreduce_rules": "redbcast:nodes=1/ring:bytes=-400/recursive_exchange:ranks=3:radix=3",
        "bcast_rules": "flattree", "bcast_algorithm": "NTSB", "fake_nodes": "2+1", "verbose": 1})
    assert {"ring": 1, "recursive_exchange": 1, "redbcast": 1}.items() \
        <= job.served("allreduce").items()
    assert set(job.served("bcast")) == {"NTSB"}
    assert ("allreduce of 404 bytes on 3 ranks: recursive_exchange (a rule names it), by rule 3 of "
            "coll_bine_allreduce_rules, segment 0, radix 3") in job.stderr


def test_the_parameters_for_segment_size_and_radix_win_over_a_rule(calls):
    rule = "knomial:segment=64:radix=3"
    job = calls("bcast reduce", {"bcast_rules": rule, "reduce_rules": rule, "verbose": 1,
                                 "reduce_segment_size": 128, "reduce_radix": 2})
    assert "coll_bine_bcast_rules, segment 64, radix 3" in job.stderr
    assert "coll_bine_reduce_rules, segment 128, radix 2" in job.stderr


def test_a_rule_that_cannot_serve_falls_back_visibly(calls):
    job = calls("--matrix --repeat 2 allreduce", {"allreduce_rules": "ring"})
    assert [(row.algorithm, row.calls, row.reason) for row in job.report] == [
        ("ordered", 2, "instead of ring: the operation is non-commutative")]
    assert job.stderr.count("WARNING") == 1
    job = calls("--errors-return --matrix allreduce", {"allreduce_rules": "ring", "strict": 1})
    assert job.stdout.count(UNSUPPORTED) == 3


def test_rules_can_tell_operations_apart(calls):
    job = calls("allreduce --matrix allreduce", {
        "allreduce_rules": "redbcast:op=noncommutative/fallback:op=commutative"})
    assert job.served("allreduce") == {"fallback": 1, "redbcast": 1}


@pytest.mark.parametrize("algorithm, layout", [("shm", "3"), ("bine_hier", "2+1")])
def test_a_rule_gets_its_shared_memory_at_the_first_call(calls, algorithm, layout):
    job = calls("bcast", {"bcast_rules": algorithm, "fake_nodes": layout, "verbose": 1})
    assert job.served("bcast") == {algorithm: 1}
    assert f"coll:bine: shared memory for {layout[0]} ranks" in job.stderr


def test_an_optional_rule_steps_aside_when_shared_memory_fails(calls, tmp_path):
    job = calls("bcast", {"bcast_rules": "shm:optional/flattree", "strict": 1,
                          "shm_directory": tmp_path / "missing"})
    assert job.served("bcast") == {"flattree": 1}


def test_a_bad_rule_stops_the_job_once(calls):
    job = calls("barrier", {"reduce_rules": "bine/NTSL:bytes=1m-1k"}, check=False)
    assert job.returncode != 0
    assert job.stderr.count(f"Parameter: {harness.parameter_name('reduce_rules')}") == 1
    assert 'rule 2, character 11, "bytes=1m-1k": the range runs backwards' in job.stderr


@pytest.mark.parametrize("by_tune", [True, False], ids=["--tune", "mca_base_param_files"])
@pytest.mark.open_mpi
def test_a_parameter_file_saved_on_windows(calls, tmp_path, by_tune):
    path = tmp_path / "rules.conf"
    # Open MPI 5's mpirun refuses a byte order mark and the form with "=", and shows the line.
    strict = by_tune and harness.open_mpi_major() >= 5
    start = b"--mca coll_bine_bcast_rules" if strict else b"\xef\xbb\xbf\r\ncoll_bine_bcast_rules ="
    path.write_bytes(start + b" flattree:bytes=-1KiB\r\n"
                     b"--mca coll_bine_reduce_rules NTSL:ranks=3\r\n")
    job = calls("bcast reduce", {}, options=["--tune", path] if by_tune
                else ["--mca", "mca_base_param_files", path])
    assert (job.served("bcast"), job.served("reduce")) == ({"flattree": 1}, {"NTSL": 1})
    assert "WARNING" not in job.stderr


@pytest.mark.parametrize("text, cause", [
    (b"coll_bine_bcast_rules = flattree:\xc2\xa0bytes=-1k\n", "a character is not ASCII"),
    (b"Coll_Bine_Bcast_Rules = flattree\n", "no parameter named Coll_Bine_Bcast_Rules"),
    (b"coll_bine_bcast_rule = flattree\n", "no parameter named coll_bine_bcast_rule,"),
], ids=["no-break space", "capitals", "misspelt"])
@pytest.mark.open_mpi
def test_a_bad_name_or_value_in_a_file_is_explained(calls, tmp_path, text, cause):
    path = tmp_path / "rules.conf"
    path.write_bytes(text)
    job = calls("bcast", {}, ranks=2, mca={"mca_base_param_files": path}, check=False)
    assert job.stderr.count(cause) == 1, job
    assert "flattree" not in job.served("bcast")


@pytest.mark.open_mpi
def test_open_mpi_itself_names_a_file_that_it_cannot_parse(calls, tmp_path):
    """The manual relies on that, for a no-break space, a comma in place of "=", and UTF-16."""
    texts = [b"coll_bine_bcast_rules\xc2\xa0= flattree\n", b"coll_bine_bcast_rules, flattree\n",
             "coll_bine_bcast_rules = flattree\n".encode("utf-16")]
    paths = [tmp_path / f"{i}.conf" for i in range(len(texts))]
    for path, text in zip(paths, texts):
        path.write_bytes(text)
    job = calls("bcast", {}, ranks=2, mca={"mca_base_param_files": ",".join(map(str, paths))})
    assert [path for path in paths if f"reading file {path} at line 1" not in job.stderr] == []
    assert "flattree" not in job.served("bcast")


@pytest.mark.open_mpi
def test_a_tidy_parameter_file_gives_no_warning(calls, tmp_path):
    path = tmp_path / "rules.conf"
    path.write_text("# coll_bine_a = 1\n\n// coll_bine_b = 1\n/* Before:\ncoll_bine_c = 1\n*/\n"
                    "coll_bine_reduce_rules =\n\tcoll_bine_bcast_rules\t=\tFLATTREE\n")
    job = calls("bcast", {}, ranks=2, mca={"mca_base_param_files": path})
    assert job.served("bcast") == {"flattree": 1} and "WARNING" not in job.stderr
