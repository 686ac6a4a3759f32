"""Fixtures for the products of the build tree: BINE_BUILD_DIR, or build/ by default."""

import pytest

import harness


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
    return harness.built(harness.PLUGIN)


@pytest.fixture(scope="session")
def program():
    """Gives the path of a test program from its name under tests/, such as "mpi/matrix"."""
    return lambda name: harness.built(harness.BUILD_DIR / "tests" / name)


@pytest.fixture(scope="session")
def mpirun():
    """harness.mpirun(), once Open MPI is known to find bine: without it jobs would run on tuned."""
    assert "mca:coll:bine:" in harness.run("ompi_info", "--parsable").stdout
    return harness.mpirun
