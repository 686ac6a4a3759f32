"""Builds the distributed sources as a user would, installs them, and runs jobs on the result."""

import os
import shutil
from pathlib import Path

import pytest

import harness

SUM_OF_RANKS = r"""
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    int rank, sum;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("%d\n", sum);
    return MPI_Finalize();
}
"""

# The harness points Open MPI at the build tree's plugin; here only an installed one may be found.
WITHOUT_BUILD_TREE = ["env", "-u", "OMPI_MCA_mca_base_component_path"]


def make(directory, *words):
    # Under `make check`, the outer make's variables must not reach this one.
    return harness.run("make", "-C", directory, *words, env={"MAKEFLAGS": ""}, timeout=900)


def files_under(directory):
    return sorted(str(path.relative_to(directory)) for path in directory.rglob("*")
                  if not path.is_dir())


def run_app(app, home, setup=":"):
    """Runs `app` on 3 ranks with no list of components, after the shell command `setup`."""
    job = harness.run(
        *WITHOUT_BUILD_TREE, "sh", "-ec",
        f'{setup}; exec mpirun -n 3 --oversubscribe --bind-to none "$0"', app,
        env={"HOME": str(home), "OMPI_MCA_coll_bine_report": "1",
             "OMPI_MCA_coll_bine_allreduce_algorithm": "bine_latency"})
    assert job.stdout.split() == ["3", "3", "3"], job
    return job


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    source = tmp_path_factory.mktemp("app") / "sum.c"
    source.write_text(SUM_OF_RANKS)
    harness.run("mpicc", source, "-o", source.with_suffix(""))
    return source.with_suffix("")


@pytest.fixture(scope="module")
def sources(build_dir, tmp_path_factory):
    """What a tarball holds: a file that no Makefile lists is missing here."""
    directory = tmp_path_factory.mktemp("sources")
    make(build_dir, "dist")
    tarball = max(build_dir.glob("coll-bine-*.tar.gz"), key=os.path.getmtime)
    harness.run("tar", "-xf", tarball, "--strip-components=1", "-C", directory)
    return directory


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return tmp_path_factory.mktemp("prefix")


@pytest.fixture(scope="module")
def fresh_build(sources, prefix, tmp_path_factory):
    directory = tmp_path_factory.mktemp("build")
    ompi_prefix = Path(shutil.which("mpicc")).parent.parent
    harness.run(sources / "configure", f"--prefix={prefix}", f"--with-ompi={ompi_prefix}",
                "CFLAGS=-O0", cwd=directory)
    make(directory, f"-j{len(os.sched_getaffinity(0))}")
    return directory


def test_prefix_installation_serves_a_job_after_bine_env(fresh_build, prefix, app, tmp_path):
    make(fresh_build, "install")
    assert {"bin/bine", "bin/bine-bench"} <= set(files_under(prefix))
    assert files_under(prefix / "lib") == ["openmpi/mca_coll_bine.so"]
    assert run_app(app, tmp_path).report == []

    job = run_app(app, tmp_path, setup=f'eval "$({prefix}/bin/bine env)"')
    assert job.served("allreduce") == {"bine_latency": 1}, job

    make(fresh_build, "uninstall")
    assert files_under(prefix) == []


def test_user_installation_serves_a_plain_mpirun(build_dir, app, tmp_path):
    make(build_dir, "install-user", f"HOME={tmp_path}")
    assert files_under(tmp_path) == [".openmpi/components/mca_coll_bine.so"]
    job = run_app(app, tmp_path)
    assert job.served("allreduce") == {"bine_latency": 1}, job

    make(build_dir, "uninstall-user", f"HOME={tmp_path}")
    assert run_app(app, tmp_path).report == []


def test_plugin_exports_only_its_component(plugin):
    symbols = harness.run("nm", "--dynamic", "--defined-only", "--just-symbols", plugin).stdout
    assert [name for name in symbols.split() if not name.startswith("_")] \
        == ["mca_coll_bine_component"]


def test_configure_explains_a_prefix_without_open_mpi(sources, tmp_path):
    job = harness.run(sources / "configure", f"--with-ompi={tmp_path}", cwd=tmp_path, check=False)
    assert job.returncode != 0
    assert f"no mpicc in {tmp_path}/bin" in job.stderr and "libopenmpi-dev" in job.stderr


def test_configure_refuses_the_wrapper_of_another_mpi(sources, tmp_path):
    mpicc = tmp_path / "bin" / "mpicc"
    mpicc.parent.mkdir()
    mpicc.write_text('#!/bin/sh\nexec cc "$@"\n')
    mpicc.chmod(0o755)
    job = harness.run(sources / "configure", f"--with-ompi={tmp_path}", cwd=tmp_path, check=False)
    assert job.returncode != 0
    assert f"{mpicc} is not Open MPI's" in job.stderr
