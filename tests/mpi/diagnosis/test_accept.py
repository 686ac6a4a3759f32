"""bine accept: its verdict, and its page."""

import re
import shlex
import sys
from html.parser import HTMLParser

import pytest

import harness

sys.path.append(str(harness.COMPONENT_SOURCE_DIR / "tools" / "accept"))
import findings  # noqa: E402
import launch  # noqa: E402

pytestmark = pytest.mark.open_mpi

MARKUP = "<script>alert(1)</script>"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def accept(mpirun, bine_tool, tmp_path):
    def run(*words, budget=60):
        launcher = ["mpirun", "-n", "2", "--oversubscribe", "--bind-to", "none", *words]
        for name, value in (harness.DEFAULT_MCA | {"odls_base_sigkill_timeout": 0}).items():
            launcher += ["--mca", name, str(value)] * (name not in words)
        job = harness.run(bine_tool, "accept", "--launcher", shlex.join(launcher), "--budget",
                          budget, "-o", "page.html", cwd=tmp_path, check=False, timeout=budget + 5)
        return job, Page(tmp_path / "page.html")
    return run


def spying(tmp_path, *settings):
    words = (f"LD_PRELOAD={harness.compile_mock('spy', tmp_path)}", *settings)
    return [word for setting in words for word in ("-x", setting)]


@pytest.mark.slow
def test_a_good_build_passes_and_names_stay_text(accept):
    job, page = accept("-x", f"SITE={MARKUP}")
    assert job.returncode == 0 and job.stdout.startswith("PASS: bine works on 2 ranks on 1 node")
    assert len(job.stdout.splitlines()) <= 7
    cases = re.search(r"right in (\d+) cases, of which bine served \1\.", job.stdout)
    assert cases and int(cases[1]) > 6 * 66, str(job)
    assert MARKUP in page.text and "coll_bine_node_latency" in page.text
    assert [tag for tag, attributes in page.tags
            if tag == "script" or {"src", "href"} & set(attributes)] == []
    assert sum("title" in attributes for _, attributes in page.tags) == 21 * 7 + 1


def test_a_plugin_that_is_not_loaded_fails(accept):
    job, page = accept("--mca", "coll", "^bine")
    assert job.returncode == 1 and job.stdout.startswith("FAIL")
    assert "does not load the plugin" in job.stdout and "None, until the problems" in page.text


@pytest.mark.slow
def test_a_wrong_sum_a_crash_and_a_hang_are_problems_and_the_rest_runs(accept, tmp_path):
    job, page = accept(*spying(tmp_path, "SPY_SPOIL=bine", "SPY_HANG=1", "SPY_CRASH=1"), budget=40)
    assert job.returncode == 1 and job.stdout.startswith("FAIL")
    for problem in ("MPI_MAXLOC.* wrong results, such as in allreduce",
                    "the job failed with status 137, after ", "the job hung, after "):
        assert re.search(problem, page.text), page.text
    assert "Speed beside stock" in page.text


@pytest.mark.parametrize("command, end", [
    ("echo begun; sleep 60", launch.End.HANG),
    ("while echo; do sleep 0.01; done", launch.End.OUT_OF_TIME),
    ("trap '' TERM; sleep 60", launch.End.HANG), ("exit 3", launch.End.FAILURE)])
def test_a_job_that_does_not_end_is_stopped(command, end, monkeypatch):
    monkeypatch.setattr(launch, "GRACE_SECONDS", 0.1)
    assert launch.run(command, 1).end == end


def test_the_rules_for_losses_are_valid_and_hand_over_those_calls(mpirun, bine_bench):
    found = findings.Findings("", ranks=2, nodes=1, cases=[
        findings.Case(name, size, 1, 1, speedup, 1.1 * speedup, "shm")
        for name, size, speedup in [("allreduce", 64, 2), ("allreduce", 512, 0.5),
                                    ("allreduce", 4096, 0.9), ("gatherv", 64, 0.5)]])
    settings = dict(line.split(" = ") for line in found.rules())
    job = mpirun(2, bine_bench, "--collectives", "allreduce,gatherv", "--sizes", "64,512,4k",
                 "--batches", 1, "--csv", "-", mca=settings)
    assert [",fallback," in line for line in job.stdout.splitlines()[1:]] == [
        False, True, False, True, True, True]


@pytest.mark.parametrize("words, message", [
    (["--budget", "5m"], "--budget takes seconds"), (["-o", "missing/page.html"], "No such file"),
    (["--launcher", " "], "--launcher is empty")])
def test_bad_usage_is_refused_at_once(bine_tool, tmp_path, words, message):
    job = harness.run(bine_tool, "accept", *words, cwd=tmp_path, check=False)
    assert job.returncode == 2 and message in job.stderr and not list(tmp_path.iterdir())
