"""What a site or a user has set for the rest of Open MPI holds when bine is installed."""

import shutil

import pytest

import harness
from jobs import OB1, REGULAR, ROOMY, forcing, needs_sync, numbers_after, one_for_each_rank

pytestmark = pytest.mark.open_mpi

DYNAMIC = {"coll_tuned_use_dynamic_rules": 1}
EVERY_MESSAGE = {"orte_base_help_aggregate": 0}


@pytest.fixture
def calls(mpirun, program):
    """Runs calls.c on 2 ranks."""
    return lambda *arguments, **options: mpirun(2, program("mpi/calls"), *arguments, **options)


@pytest.fixture
def unequal(mpirun, program):
    """Runs an allreduce of 2,000 bytes, with one rank for each dictionary of parameters."""
    def run(*parameters, **options):
        command = one_for_each_rank(
            ["env", *(f"OMPI_MCA_{name}={value}" for name, value in own.items()),
             program("mpi/calls"), "--count", 500, "allreduce"] for own in parameters)
        return mpirun(len(parameters), *command, bine={"report": 1}, **options)
    return run


def notes(job):
    return [line for line in job.stderr.splitlines() if line.startswith("[bine] note: ")]


def test_auto_leaves_every_forced_collective_to_tuned(calls):
    """Cold and warm, and the report names the setting. Some of tuned's call others in turn,
    among them gatherv and scatterv, for which tuned has no setting."""
    names = sorted([*REGULAR, "alltoallv", "exscan", "scan"])
    job = calls("--repeat", 20, *names, bine={"report": 1},
                mca=DYNAMIC | {f"coll_tuned_{name}_algorithm": 1 for name in names})
    rows = [row for row in job.report if row.collective not in ("gatherv", "scatterv")]
    assert [(row.collective, row.algorithm, row.reason) for row in rows] == [
        (name, "fallback", f"coll_tuned_{name}_algorithm is set") for name in names]
    assert min(row.calls for row in rows) == 20


@pytest.mark.parametrize("algorithm, total", [("basic_linear", 1), ("recursive_doubling", 0)])
def test_tuned_gives_the_bits_of_its_forced_algorithm(mpirun, program, algorithm, total):
    """The sum of 1, 1e16, -1e16 and 0 depends on the order, and is tuned's on every call."""
    job = mpirun(4, program("mpi/cancelling_sum"),
                 mca=DYNAMIC | {"coll_tuned_allreduce_algorithm": algorithm})
    assert numbers_after("sum", job) == [total] * 40


def test_bines_own_choices_win_over_tuneds(calls):
    """Where no rule matches, tuned's holds. Other collectives stay with auto."""
    job = calls("allreduce", "bcast", "reduce", "gather", "--count", 1, "bcast",
                bine={"report": 1, "allreduce_algorithm": "ring", "bcast_rules": "bine:bytes=100-",
                      "reduce_rules": "auto"},
                mca=DYNAMIC | {f"coll_tuned_{name}_algorithm": 1
                               for name in ("allreduce", "bcast", "reduce")})
    assert job.served("allreduce") == {"ring": 1}
    assert job.served("bcast") == {"bine": 1, "fallback": 1}
    for collective in ("reduce", "gather"):
        [algorithm] = job.served(collective)
        assert algorithm != "fallback"


def test_a_forced_stock_algorithm_holds_for_its_own_forms_only(calls):
    """libnbc has the nonblocking and persistent forms, and tuned the blocking one, whichever form
    is called first. bine's own choices win over libnbc's too."""
    job = calls(*"allreduce iallreduce allreduce_init iallgather allgather gather igather".split(),
                "ibcast", "ireduce",
                bine={"report": 1, "bcast_algorithm": "bine", "reduce_rules": "bine"},
                mca=DYNAMIC | {"coll_tuned_gather_algorithm": 1}
                | {f"coll_libnbc_i{name}_algorithm": 1
                   for name in ("allreduce", "allgather", "bcast", "reduce")})
    assert {row.collective: row.reason for row in job.report if row.algorithm == "fallback"} == {
        "iallreduce": "coll_libnbc_iallreduce_algorithm is set",
        "allreduce_init": "coll_libnbc_iallreduce_algorithm is set",
        "iallgather": "coll_libnbc_iallgather_algorithm is set",
        "gather": "coll_tuned_gather_algorithm is set"}
    assert [row.calls for row in job.report] == [1] * 9


@pytest.mark.parametrize("name, value, shown", [
    ("coll_libnbc_ibcast_algorithm", 2, "coll_libnbc_ibcast_algorithm\n  On rank 0: 0\n"),
    ("coll_libnbc_priority", 60, "On rank 0: none above bine\n  On rank 1: libnbc above bine")])
def test_a_setting_of_libnbc_on_one_rank_stops_the_job(unequal, name, value, shown):
    """That rank's nonblocking calls would meet bine's messages."""
    job = unequal({}, {name: value}, check=False)
    assert job.returncode != 0 and job.stderr.count(shown) == 1, str(job)


@pytest.mark.parametrize("is_dynamic", [0, 1])
def test_the_report_names_a_rules_file_that_tuned_would_follow(calls, tmp_path, is_dynamic):
    """Without its dynamic rules, tuned ignores the file and a forced algorithm, so bine does."""
    rules = tmp_path / "tuned.rules"
    rules.write_text("1\n2\n1\n2\n1\n0 1 0 0\n")
    job = calls("allreduce", "bcast", bine={"report": 1},
                mca={"coll_tuned_use_dynamic_rules": is_dynamic, "coll_tuned_bcast_algorithm": 1,
                     "coll_tuned_dynamic_rules_filename": rules})
    assert [str(rules) in note for note in notes(job)] == [True] * is_dynamic
    assert [row.algorithm == "fallback" for row in job.report] == [False, bool(is_dynamic)]


def test_tuneds_algorithm_on_one_rank_stops_the_job(unequal):
    """That rank would hand over a call that its peer serves."""
    job = unequal({}, DYNAMIC | {"coll_tuned_allreduce_algorithm": 4}, check=False)
    assert job.returncode != 0
    assert "Parameter: coll_tuned_allreduce_algorithm" in job.stderr
    assert "On rank 0: 0\n  On rank 1: 4" in job.stderr


@needs_sync
@pytest.mark.parametrize("order", [1, -1], ids=["plugin first", "plugin last"])
def test_the_barriers_of_sync_happen(calls, plugin, order):
    """Whichever is loaded first. sync is a wrapper, so strict mode and the report accept it."""
    path = ":".join([str(plugin.parent), harness.system_component_dir()][::order])
    job = calls("--repeat", 30, "bcast", bine=forcing("bine"),
                mca={"coll": None, "coll_sync_barrier_before": 10},
                env={"OMPI_MCA_mca_base_component_path": path})
    assert job.served("bcast") == {"bine": 30}
    assert job.served("barrier") == {"bine": 3}
    assert notes(job) == []


NO_CMA = {"btl_vader_single_copy_mechanism": "none", "smsc": "^cma"}


@pytest.mark.parametrize("mca, copies_once", [
    (NO_CMA, False),
    ({"btl_vader_single_copy_mechanism": "emulated", "smsc": "^xpmem,cma"}, False),
    (NO_CMA | {"btl": "self,tcp", "btl_tcp_if_include": "lo"}, False),
    ({"btl_vader_single_copy_mechanism": None, "smsc": None, "btl": "self,tcp",
      "btl_tcp_if_include": "lo"}, True),
    ({"btl_vader_single_copy_mechanism": "cma", "smsc": "cma"}, True),
    (NO_CMA | {"coll_bine_shm_single_copy": 1}, True),
], ids=["off", "another", "off without vader", "unset without vader", "on", "overruled"])
def test_single_copy_follows_open_mpis_switch(watched, program, mca, copies_once):
    """Where it is off, the system call is not even tried: seccomp would kill the rank."""
    container = [] if copies_once else [program("mpi/without_cma")]
    job = watched(2, *container, program("mpi/calls"), "--count", 70000, "alltoall",
                  bine=forcing("shm", ["alltoall"]) | ROOMY,
                  mca=OB1 | {"coll_bine_shm_single_copy": None} | mca)
    assert job.served("alltoall") == {"shm": 1}
    assert (sum(numbers_after("copied", job)) > 0) == copies_once


def test_turning_bine_off_gets_past_mistakes_in_the_sites_file(calls, tmp_path):
    """The job runs on stock, without a word."""
    site = tmp_path / "site.conf"
    site.write_text("coll_bine_allreduce_rules = rnig:bytes=1k-\ncoll_bine_bcast_radix = 1\n"
                    "coll_bine_topology_file = /nowhere\ncoll_bine_no_such = 1\n"
                    # As in the file of conda's Open MPI, which this one replaces.
                    "mca_base_component_show_load_errors = 0\n")
    env = {"OMPI_MCA_mca_base_param_files": str(site)}
    job = calls("all", bine={"priority": -1}, env=env)
    assert job.stdout + job.stderr == ""
    assert "rnig" in calls("all", env=env, check=False).stderr


def test_a_misspelt_priority_does_not_turn_bine_off(calls):
    """Open MPI would read it as -1."""
    job = calls("barrier", bine={"priority": "-1x"}, check=False)
    assert job.returncode != 0 and "Parameter: coll_bine_priority" in job.stderr


@pytest.mark.parametrize("choice", [{"bcast_algorithm": "bine"}, {"bcast_rules": "bine:ranks=2"}],
                         ids=["forced", "rule"])
def test_an_outranked_algorithm_is_an_error_in_strict_mode(calls, choice):
    """One message names the collective and the component that has it."""
    job = calls("bcast", bine=choice | {"strict": 1},
                mca=EVERY_MESSAGE | {"coll_tuned_priority": 100}, check=False)
    assert job.returncode != 0
    assert job.stderr.count("Collective: bcast\n  Served by:  coll/tuned") == 1, str(job)


def test_a_mistake_on_later_ranks_only_is_shown_once(unequal):
    """The lowest of them speaks."""
    job = unequal({}, {"coll_bine_bcast_radix": "two"}, {"coll_bine_bcast_radix": "three"},
                  check=False)
    assert job.returncode != 0
    assert job.stderr.count("Parameter: ") == 1 and "Value:     two" in job.stderr, str(job)


def test_the_report_names_what_outranks_bine(calls):
    """adapt has two collectives, and han declines one node. Strict mode minds neither here."""
    job = calls("all", bine=forcing("ring", ["allreduce"]),
                mca={"coll": "bine,tuned,adapt,han", "coll_adapt_priority": 90,
                     "coll_han_priority": 95})
    assert notes(job) == ["[bine] note: coll/adapt outranks bine in MPI_COMM_WORLD for "
                          "bcast ibcast reduce ireduce"]
    assert job.served("allreduce") == {"ring": 1} and job.served("bcast") == {}


def test_ranks_may_spell_the_same_settings_differently(unequal):
    """A priority may differ too, as long as it stays below bine's."""
    job = unequal({"coll_bine_allreduce_rules": "ring:bytes=1k-:ranks=2",
                   "coll_bine_cart_dims": "2x4"},
                  {"coll_bine_allreduce_rules": "RING : ranks=2-2 : bytes=1024-",
                   "coll_bine_cart_dims": "2X4", "coll_tuned_priority": 31})
    assert job.served("allreduce") == {"ring": 1}


def test_rules_that_differ_stop_the_job(unequal):
    """The message shows them as they were typed."""
    job = unequal({"coll_bine_allreduce_rules": "ring:bytes=1k-"},
                  {"coll_bine_allreduce_rules": "ring:bytes=1025-"}, check=False)
    assert job.returncode != 0
    assert 'On rank 0: "ring:bytes=1k-"\n  On rank 1: "ring:bytes=1025-"' in job.stderr


def test_tuned_above_bine_on_one_rank_stops_the_job(unequal):
    """With a message, instead of pairing tuned's messages with bine's."""
    job = unequal({}, {"coll_tuned_priority": 60}, check=False, timeout=10)
    assert job.returncode != 0
    assert "On rank 0: none above bine\n  On rank 1: tuned above bine" in job.stderr


@pytest.fixture(scope="module")
def gpu_mock(tmp_path_factory):
    return harness.compile_mock("gpu_mock", tmp_path_factory.mktemp("gpu"))


UCX = {"pml": "ucx", "pml_ucx_tls": "any", "pml_ucx_devices": "any"}


@pytest.mark.parametrize("mca, module, device, steps_aside", [
    (UCX, "cuda", "nvidia3", True),
    (UCX, "rocm", "kfd", True),
    (UCX | {"coll_bine_host_buffers": 1}, "cuda", "nvidia3", False),
    (UCX, "cuda", "nvidiactl", False),
    (UCX, "cma", "nvidia3", False),
    ({"pml": "ob1,ucx", "pml_ucx_tls": "none"}, "cuda", "nvidia3", False),
], ids=["cuda", "rocm", "host buffers", "no GPU", "UCX without CUDA", "UCX not chosen"])
def test_bine_steps_aside_where_ucx_can_move_device_memory(mpirun, program, gpu_mock, tmp_path,
                                                           mca, module, device, steps_aside):
    """Only the second rank has the module and the device, and both hand the call over."""
    library = shutil.copy(gpu_mock, tmp_path / f"libuct_{module}.so.0")
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev" / device).touch()
    command = [program("mpi/calls"), "bcast"]
    mocked = ["env", f"LD_PRELOAD={library}", f"MOCK_ROOT={tmp_path}", *command]
    job = mpirun(2, *one_for_each_rank([command, mocked]), bine={"report": 1}, mca=mca,
                 env={"UCX_TLS": "self,mm"})
    [row] = job.report
    assert (row.algorithm == "fallback") == steps_aside
    assert ("UCX has an accelerator" in row.reason) == steps_aside
