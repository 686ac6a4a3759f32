"""bine-bench --tune. Where winners matter, model_clock.c sets the times."""

import re

import pytest

import harness
from registry import COLLECTIVES

OLD = "# the old file\n"
SETTING = ("coll_bine_allreduce_rules =" if harness.open_mpi_major() < 5
           else "--mca coll_bine_allreduce_rules")


def preloading(source, tmp_path_factory):
    library = harness.compile_mock(source.removesuffix(".c"), tmp_path_factory.mktemp("preload"))
    return ["-x", f"LD_PRELOAD={library}"]


@pytest.fixture(scope="module")
def model_clock(tmp_path_factory):
    return preloading("model_clock.c", tmp_path_factory)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "tuned.conf").write_text(OLD)
    return tmp_path / "tuned.conf"


@pytest.fixture
def tune(mpirun, bine_bench, model_clock, path):
    def run(arguments, ranks=2, options=model_clock, **keywords):
        return mpirun(ranks, bine_bench, f"--tune={path}", "--collectives", "allreduce",
                      *arguments.split(), options=options, **keywords)
    return run


def rules_in(path):
    line = re.search(rf"^{SETTING} (\S+)$", path.read_text(), re.MULTILINE)
    return line[1].split("/") if line else []


def test_the_file_has_the_winners_and_mpirun_takes_it(tune, path, mpirun, program):
    tune("--sizes 16:64k:4 --budget 5 --algorithms all,fallback")
    ends = re.fullmatch(
        r"shm:ranks=2:nodes=1:bytes=0-(\d+):op=commutative:optional/"
        r"recursive_exchange:ranks=2:nodes=1:bytes=(\d+)-(\d+):op=commutative:radix=2/"
        r"ring:ranks=2:nodes=1:bytes=(\d+)-128k:op=commutative:segment=8k",
        "/".join(rules_in(path)))
    assert ends, path.read_text()
    assert [int(end) for end in ends.groups()] == pytest.approx([100, 100, 1500, 20000], rel=0.05)
    assert int(ends[2]) == int(ends[1]) + 1

    job = mpirun(2, program("mpi/calls"), "allreduce", "--count", 10000, "allreduce", "--matrix",
                 "--count", 100, "allreduce", options=["--tune", path],
                 bine={"report": 1, "strict": 1})
    assert {"recursive_exchange": 1, "ring": 1, "ordered": 1}.items() \
        <= job.served("allreduce").items()


@pytest.mark.parametrize("words, complaints",
                         [(["--tune=new.conf"], 0), (["--tune", "new.conf"], 1)],
                         ids=["joined", "apart"])
def test_tuning_can_be_repeated_whatever_rules_are_in_force(mpirun, bine_bench, model_clock,
                                                            tmp_path, words, complaints):
    """Neither the site's rules nor the last run's count. Only mpirun may miss the new file."""
    site = tmp_path / "site.conf"
    site.write_text("coll_bine_allreduce_rules = ordered\n")
    for most_complaints in (complaints, 0):
        job = mpirun(2, bine_bench, *words, "--collectives", "allreduce", "--sizes", 16,
                     "--algorithms", "shm", options=model_clock, cwd=tmp_path, bine={"report": 1},
                     env={"OMPI_MCA_mca_base_param_files": str(site)})
        assert rules_in(tmp_path / "new.conf") \
            == ["shm:ranks=2:nodes=1:bytes=0-32:op=commutative:optional"]
        assert "ordered" not in job.served("allreduce")
        assert job.stderr.count("new.conf") <= most_complaints, str(job)


def test_losers_are_dropped_early_and_nodes_are_those_of_the_component(tune, path):
    job = tune("--sizes 16 --algorithms shm,ring,recursive_exchange --radix 2,3", ranks=3,
               bine={"report": 1, "fake_nodes": "2+1"})
    assert rules_in(path) == [
        "recursive_exchange:ranks=3:nodes=2:bytes=0-32:op=commutative:radix=2"]
    assert job.served("allreduce")["ring"] == 2


def test_tuning_a_form_times_it_and_writes_its_collectives_rules(tune, path):
    job = tune("--collectives iallreduce --rewrite --sizes 16 --algorithms shm,ring")
    assert rules_in(path) == ["ring:ranks=2:nodes=1:bytes=0-32:op=commutative"]
    assert re.search(r"^iallreduce +16 .* ring +2.00$", job.stdout, re.MULTILINE)


def test_a_gain_within_the_noise_makes_no_rule(tune, path):
    tune("--sizes 4k --algorithms redbcast --segment-sizes 1m", env={"MODEL_NOISE": "1"})
    assert "# allreduce: left to auto" in path.read_text()


def test_too_many_rules_for_a_line_lose_the_least_gains(tune, path, mpirun, program):
    sizes = ",".join(map(str, range(100, 500, 4)))
    job = tune(f"--sizes {sizes} --algorithms redbcast --budget 10", env={"MODEL_ZIGZAG": "1"})
    assert "least gains are left to auto" in job.stdout
    assert 2000 < max(map(len, path.read_text().splitlines())) < 2047
    job = mpirun(2, program("mpi/calls"), "--count", 26, "allreduce", "--count", 124, "allreduce",
                 options=["--tune", path], bine={"report": 1})
    assert [row.bytes for row in job.report if row.algorithm == "redbcast"] == [496]


def test_a_short_budget_tunes_what_it_can_and_says_so(tune, path):
    job = tune("--sizes 16:1m:4 --budget 0.075")
    assert rules_in(path) == ["shm:ranks=2:nodes=1:bytes=0-32:op=commutative:optional"]
    assert "out of time for the larger sizes" in job.stdout


def test_every_collective_with_the_real_clock(tune, path, mpirun, program):
    path.chmod(0o640)
    tune("--collectives all --sizes 16,8k --budget 2", options=[])
    assert len(path.read_text().splitlines()) == 1 + len(COLLECTIVES)
    assert path.stat().st_mode & 0o777 == 0o640
    job = mpirun(2, program("mpi/calls"), "all", "--count", 2, "all", "--matrix", "all",
                 options=["--tune", path], bine={"strict": 1})
    assert job.stderr == ""


@pytest.mark.parametrize("arguments, keywords, message", [
    ("--collectives barrier,allreduce --algorithms ring --sizes 16,64",
     {"env": {"MODEL_KILL_AFTER": "7"}}, "signal 9"),
    ("--budget 0.001", {}, "too short for any size"),
    ("--tune=missing/tuned.conf", {}, "cannot write missing/tuned.conf: No such file"),
    ("--tune=.", {}, "not a regular file"),
])
def test_a_run_that_does_not_finish_leaves_the_old_file(tune, path, arguments, keywords, message):
    job = tune(arguments, check=False, cwd=path.parent, mca={"odls_base_sigkill_timeout": 0},
               **keywords)
    assert job.returncode != 0 and message in job.stdout + job.stderr, str(job)
    assert [file.read_text() for file in path.parent.iterdir()] == [OLD]


def test_a_wrong_result_writes_no_rules(tune, path, tmp_path_factory):
    job = tune("--sizes 16", check=False, env={"SPY_SPOIL": "bine"},
               options=preloading("spy.c", tmp_path_factory), mca={"odls_base_sigkill_timeout": 0})
    assert "auto gave a wrong result for allreduce of 16 bytes" in job.stderr
    assert (job.returncode, path.read_text()) == (1, OLD)
