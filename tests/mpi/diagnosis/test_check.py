"""coll_bine_check: each mistake is named in one message, and no legal program is accused."""

import re

import pytest

from jobs import FORMS, line_of

FORM_NAMES = ("blocking", "nonblocking", "persistent")
ODD = r"rank 3 \(host \S+\)"

# What follows 'call 8 on "rows" is'. <Name> stands for that collective in the form at hand.
MESSAGES = {
    "call": f"<Allreduce> on ranks 0-2 and 4, but <Bcast> on {ODD}, in SITE",
    "root": f"<Reduce> with root 2 on ranks 0-2 and 4, but root 4 on {ODD}, in SITE",
    "op": f"<Allreduce> with op MPI_SUM on ranks 0-2 and 4, but op MPI_MAX on {ODD}, in SITE",
    "count": r"<Bcast> with 50000 x MPI_INT \(200000 bytes\) on ranks 0-2 and 4, but "
             rf"3 x MPI_INT \(12 bytes\) on {ODD}, in SITE",
    "type": r"<Bcast> with 4 x MPI_INT \(16 bytes\) on ranks 0-2 and 4, but 4 x MPI_FLOAT "
            rf"\(16 bytes\), of another type signature, on {ODD}, in SITE",
    "struct": f"<Allgather> with 2 x a derived type .*, of another type signature, on {ODD}, "
              "in SITE",
    "in_place": "<Allreduce> with a send buffer on ranks 0-2 and 4, but MPI_IN_PLACE on "
                f"{ODD}, in SITE",
    "own_block": f"<Allgather>, in SITE. On {ODD}, a block is sent as 1 x MPI_INT .* but received "
                 "as 2 x MPI_INT",
    "pair": f"<Alltoallv>, in which {ODD} sends 12 bytes to rank 1, in SITE, but rank 1 .* "
            "expects 8 bytes, in SITE",
    "pair_type": f"<Alltoallw>, in which {ODD} sends 8 bytes to rank 1, in SITE, but rank 1 .* "
                 "expects 8 bytes of another type signature",
    "gatherv": f"<Gatherv>, in which {ODD} sends 12 bytes to rank 1, in SITE, .* expects 8 bytes",
    "counts": f"<Reduce_scatter>, in which {ODD} sends 12 bytes to rank 1, in SITE, .* expects 8",
    "neighbor": f"<Neighbor_alltoallv>, in which {ODD} sends 12 bytes to rank 2, in SITE",
    "overlap": f"<Allreduce>, in SITE. On {ODD}, the send and receive buffers overlap",
    "blocks": f"<Allgatherv>, in SITE. On {ODD}, blocks of the receive buffer overlap",
}
QUICK = {("call", "blocking"), ("root", "blocking"), ("op", "nonblocking"), ("pair", "persistent"),
         ("count", "nonblocking"), ("overlap", "blocking")}


def function(name, form):
    return {"blocking": f"MPI_{name}", "nonblocking": f"MPI_I{name.lower()}",
            "persistent": f"MPI_{name}_init"}[form]


def expected(mistake, form):
    site = rf"\w+\(\) at {line_of('mistakes.c', mistake)}\b"
    text = re.sub(r"<(\w+)>", lambda name: function(name[1], form), MESSAGES[mistake])
    return f'call 8 on "rows" is {text}'.replace("SITE", site)


def message_of(job):
    """The one message of a job that it has stopped, as one line."""
    assert job.returncode != 0 and job.stderr.count("coll/bine has found") == 1, str(job)
    return " ".join(job.stderr.split())


@pytest.fixture
def mistaken(mpirun, program):
    def run(mistake, form, bine=None, **options):
        return mpirun(5, program("mpi/diagnosis/mistakes"), mistake, form,
                      bine={"check": 1} | (bine or {}), check=False, timeout=60,
                      mca={"odls_base_sigkill_timeout": 0} | options.pop("mca", {}), **options)
    return run


@pytest.mark.parametrize("mistake, form", [
    pytest.param(mistake, form, marks=[pytest.mark.slow] * ((mistake, form) not in QUICK)
                 + [pytest.mark.hook] * (form != "blocking"))
    for mistake in MESSAGES for form in FORM_NAMES])
def test_a_mismatch_is_named_with_its_rank_and_call_site(mistaken, mistake, form):
    job = mistaken(mistake, form)
    assert re.search(expected(mistake, form), message_of(job)), str(job)
    assert "went on" not in job.stdout


@pytest.mark.parametrize("settings", [{"fake_nodes": "2+3"}, {"profile_stock": 1}],
                         ids=["across nodes", "served by stock"])
@pytest.mark.hook
def test_the_check_needs_neither_shared_memory_nor_bines_algorithms(mistaken, settings):
    job = mistaken("pair", "nonblocking", settings)
    assert re.search(expected("pair", "nonblocking"), message_of(job)), str(job)


def test_a_buffer_of_a_pending_call_is_not_used_again(mistaken):
    assert re.search(rf'call 9 on "rows" is MPI_Iallreduce, in .* {line_of("mistakes.c", "busy")}. '
                     f"On {ODD}, a buffer overlaps one of a pending MPI_Iallreduce, in ",
                     message_of(mistaken("busy", "nonblocking")))


@pytest.mark.parametrize("form", FORM_NAMES[1:])
def test_a_request_that_is_pending_at_the_end_is_named(mistaken, form):
    assert re.search(f"is MPI_Finalize, .* On {ODD}, a request is still pending: .* call 8 on "
                     f'"rows", {function("Barrier", form)}, in .* '
                     + line_of("mistakes.c", "pending"), message_of(mistaken("pending", form)))


def test_a_rank_that_skips_the_last_call_is_named(mistaken):
    assert re.search('call 1 on "MPI_COMM_WORLD" is MPI_Allreduce on ranks 0-2 and 4, but '
                     f'MPI_Finalize on {ODD}, in .* {line_of("mistakes.c", "finalize")}',
                     message_of(mistaken("finalize", "blocking")))


@pytest.mark.parametrize("form", FORM_NAMES[:2])
@pytest.mark.hook
def test_ranks_that_wait_on_different_communicators_are_stopped(mistaken, form):
    message = message_of(mistaken("skip", form))
    assert "ranks that wait for each other" in message
    for part in ('call 8 on "rows"', 'call 1 on "MPI_COMM_WORLD", MPI_Barrier', "rank 3",
                 line_of("mistakes.c", "skip")):
        assert part in message


@pytest.mark.parametrize("form", FORM_NAMES)
def test_legal_calls_that_look_wrong_pass(mistaken, form):
    job = mistaken("none", form)
    assert (job.returncode, job.stdout.count("went on"), job.stderr) == (0, 5, ""), str(job)


@pytest.mark.parametrize("nodes", [None, "2+3"])
@pytest.mark.hook
def test_the_benchmarks_calls_pass_in_every_form(mpirun, bine_bench, nodes):
    job = mpirun(5, bine_bench, *FORMS, "--sizes", "8,4k", "--batches", 1, "--calls", 1,
                 *(["--datatype", "vector", "--in-place"] if nodes else ["--fresh", 2]),
                 bine={"check": 1, "fake_nodes": nodes})
    assert "neighbor_alltoallw_init" in job.stdout and "coll/bine" not in job.stderr


def test_threads_are_checked_side_by_side(mpirun, program):
    job = mpirun(3, program("mpi/profiled"), "threads", bine={"check": 1, "watchdog": 60})
    assert job.stderr == ""


@pytest.mark.slow
@pytest.mark.parametrize("form", FORM_NAMES)
@pytest.mark.parametrize("mistake", ["root", "pair"])
def test_hosts_are_named_on_the_test_bed(bed, program, mistake, form):
    job = bed("2+3", "--mca", "coll_bine_check", 1, "--program", "--",
              program("mpi/diagnosis/mistakes"), mistake, form, check=False)
    assert re.search(expected(mistake, form), message_of(job)), str(job)
    assert "rank 3 (host host3)" in job.stderr
