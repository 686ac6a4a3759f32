"""Fixtures for the products of the build tree: BINE_BUILD_DIR, or build/ by default."""

import pytest

import harness

# Parts of test ids, and why those tests cannot work in a sanitized build.
UNSANITIZABLE = {
    "test_install.py": "builds a plugin of its own, without sanitizers",
    "test_simulate.py": "SimGrid loads the runner without the sanitizer's library",
    "test_testbed.py": "the test bed starts jobs itself, without the sanitizer's settings",
    "test_application_benchmark.py": "starts jobs itself, without the sanitizer's settings",
    "test_a_repeated_call_allocates_nothing": "replaces malloc with glibc's",
    "test_lammps": "with the sanitizer preloaded, its libp11-kit deadlocks at exit",
    "test_preparing_for_100000_ranks": "asks glibc's malloc how much it holds",
    "test_a_duplicate_adds": "asks glibc's malloc how much it holds",
    "test_a_flood_takes_no_more_memory": "AddressSanitizer holds on to freed memory",
}

# Parts of the ids of the tests that config/test.sh runs only when asked. CI asks.
SLOW = ("test_matrix.py", "test_injection.py", "test_thread_sanitizer.py",
        "test_known_inputs_give_right_results", "test_the_matrix_on_one_node",
        "test_every_algorithm_is_right_in_any_order", "test_prefix_installation",
        "test_the_module_file", "test_the_probe", "at_two_levels_at_once", "test_nodes_in_groups",
        "test_reproducible_mode_has_one_digest", "test_mixed_calls_on_overlapping", "test_a_flood",
        "test_one_command_times")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(part in item.nodeid for part in SLOW):
            item.add_marker(pytest.mark.slow)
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
    """Gives the path of a test program from its name under tests/, such as "mpi/matrix"."""
    return lambda name: harness.built(harness.BUILD_DIR / "tests" / name)


@pytest.fixture(scope="session")
def mpirun():
    """harness.mpirun(), once Open MPI is known to find bine: without it jobs would run on tuned."""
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
    """mpi/kernel_mock.c, as a library to preload."""
    library = tmp_path_factory.mktemp("mock") / "kernel_mock.so"
    harness.run("mpicc", "-shared", "-fPIC", harness.SOURCE_DIR / "tests/mpi/kernel_mock.c",
                "-o", library)
    return library


@pytest.fixture(scope="session")
def watched(mpirun, kernel_mock):
    """mpirun, with the kernel's mock in the ranks."""
    def run(*arguments, **options):
        return mpirun(*arguments, options=["-x", f"LD_PRELOAD={kernel_mock}"], **options)
    return run
