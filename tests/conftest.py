"""Fixtures for the products of the build tree: BINE_BUILD_DIR, or build/ by default."""

import os

import pytest

import harness
from bed.isolation import EXIT_UNAVAILABLE

# Parts of test ids, and why those tests cannot work in a sanitized build.
UNSANITIZABLE = {
    "test_install.py": "builds a plugin of its own, without sanitizers",
    "test_simulate.py": "SimGrid loads the runner without the sanitizer's library",
    "test_testbed.py": "the test bed starts jobs itself, without the sanitizer's settings",
    "on_the_test_bed": "the test bed starts jobs itself, without the sanitizer's settings",
    "test_accept.py": "starts jobs itself, without the sanitizer's settings",
    "test_application_benchmark.py": "starts jobs itself, without the sanitizer's settings",
    "test_a_repeated_call_allocates_nothing": "replaces malloc with glibc's",
    "test_lammps": "with the sanitizer preloaded, its libp11-kit deadlocks at exit",
    "test_preparing_for_100000_ranks": "asks glibc's malloc how much it holds",
    "test_a_duplicate_adds": "asks glibc's malloc how much it holds",
    "test_a_flood_takes_no_more_memory": "AddressSanitizer holds on to freed memory",
}

collect_ignore = [] if harness.FOR_MPICH else ["mpich"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    if harness.FOR_MPICH:
        items[:] = [item for item in items if not item.get_closest_marker("open_mpi")
                    and (harness.serves_requests() or not item.get_closest_marker("hook"))]
    for item in items if harness.SANITIZER else ():
        for part, reason in UNSANITIZABLE.items():
            if part in item.nodeid:
                item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture(scope="session")
def build_dir():
    return harness.built(harness.BUILD_DIR)


@pytest.fixture(scope="session")
def bine_tool():
    """The path of `bine`."""
    return harness.built(harness.COMPONENT_DIR / "bine")


@pytest.fixture(scope="session")
def bine_bench():
    """The path of `bine-bench`."""
    return harness.built(harness.COMPONENT_DIR / "bine-bench")


@pytest.fixture(scope="session")
def plugin():
    """The path of mca_coll_bine.so."""
    if harness.IN_OPEN_MPI and not harness.PLUGIN.exists():
        pytest.skip("bine is linked into libmpi")
    return harness.built(harness.PLUGIN)


@pytest.fixture(scope="session")
def program():
    """Gives the path of a program from its name under tests/programs/, such as "mpi/matrix"."""
    return lambda name: harness.built((harness.BUILD_DIR / "tests/programs" / name).resolve())


@pytest.fixture(scope="session")
def mpirun():
    """harness.mpirun(), once Open MPI is known to find bine: without it jobs would run on tuned."""
    if harness.FOR_MPICH:
        return harness.mpirun
    assert "coll:bine" in harness.components()

    def run(*arguments, **options):
        for framework in ("coll", "pml"):
            for name in ((options.get("mca") or {}).get(framework) or "").split(","):
                if name.isalnum() and f"{framework}:{name}" not in harness.components():
                    pytest.skip(f"this Open MPI has no {framework}/{name}")
        return harness.mpirun(*arguments, **options)
    return run


@pytest.fixture(scope="session")
def kernel_mock(tmp_path_factory):
    return harness.compile_mock("kernel_mock", tmp_path_factory.mktemp("mock"))


@pytest.fixture(scope="session")
def watched(mpirun, kernel_mock):
    """mpirun, with the kernel's mock in the ranks."""
    # MPICH's own single copies would be counted as bine's.
    words = ["-x", f"LD_PRELOAD={kernel_mock}", "-x", "MPIR_CVAR_CH4_CMA_ENABLE=0"]

    def run(*arguments, **options):
        return mpirun(*arguments, options=words, **options)
    return run


@pytest.fixture(scope="session")
def bed(plugin, bine_bench):
    """Runs the bed's command, where it can run."""
    # Under MPICH the harness drops these from a command's environment.
    own = {name: value for name, value in os.environ.items()
           if name in ("BINE_BUILD_DIR", "BINE_TEST_MPICH_PREFIX")}

    def run(*words, env=None, **options):
        return harness.run(*harness.TESTBED, *words, env=own | (env or {}), **options)
    probe = run("1", "--program", "--", "true", check=False)
    if probe.returncode == EXIT_UNAVAILABLE:
        pytest.skip(probe.stderr.strip())
    assert probe.returncode == 0, probe
    return run
