"""Builds the distributed sources as a user would, installs them, and runs jobs on the result."""

import hashlib
import os
import re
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

MODULES = Path(shutil.which("modulecmd") or "/usr/bin/modulecmd")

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
def fresh_build(build_dir, sources, prefix, tmp_path_factory):
    directory = tmp_path_factory.mktemp("build")
    ompi_prefix = Path(shutil.which("mpicc")).parent.parent
    # An Open MPI without internal headers has left a configured tree in the build directory.
    trees = [f"--with-ompi-source={tree}" for tree in build_dir.glob("open-mpi/build")]
    harness.run(sources / "configure", f"--prefix={prefix}", f"--with-ompi={ompi_prefix}",
                *trees, "CFLAGS=-O0", cwd=directory)
    make(directory, f"-j{len(os.sched_getaffinity(0))}")
    return directory


@pytest.mark.slow
def test_prefix_installation_serves_a_job_after_bine_env(fresh_build, prefix, app, tmp_path):
    make(fresh_build, "install")
    assert {"bin/bine", "bin/bine-bench"} <= set(files_under(prefix))
    assert files_under(prefix / "share/man/man1") == [
        "bine-bench.1", "bine-import.1", "bine-plot.1", "bine-probe.1", "bine.1"]
    harness.run(prefix / "bin/bine-plot", "best", harness.TESTS_DIR / "released/format_1.csv",
                "-o", tmp_path / "best.svg")
    assert "allreduce" in (tmp_path / "best.svg").read_text()
    assert files_under(prefix / "lib") == ["openmpi/mca_coll_bine.so"]
    assert run_app(app, tmp_path).report == []

    job = run_app(app, tmp_path, setup=f'eval "$({prefix}/bin/bine env)"')
    assert job.served("allreduce") == {"bine_latency": 1}, job

    job = run_app(app, tmp_path, setup=f". {prefix}/share/coll-bine/env.sh")
    assert job.served("allreduce") == {"bine_latency": 1}, job

    # A plugin in the user's own folder must still load. bine, moved there, stands in for one.
    plugin = prefix / "lib/openmpi/mca_coll_bine.so"
    (tmp_path / "home/.openmpi/components").mkdir(parents=True)
    moved = plugin.rename(tmp_path / "home/.openmpi/components" / plugin.name)
    job = run_app(app, tmp_path / "home", setup=f'eval "$({prefix}/bin/bine env)"')
    assert job.served("allreduce") == {"bine_latency": 1}, job
    moved.rename(plugin)

    make(fresh_build, "uninstall")
    assert files_under(prefix) == []


@pytest.mark.slow
@pytest.mark.skipif(not MODULES.exists(), reason="needs Environment Modules")
def test_the_module_file_switches_bine_on_and_off(fresh_build, prefix, app, tmp_path):
    make(fresh_build, "install")
    load, unload = (f'eval "$({MODULES} sh {verb} {prefix}/share/coll-bine/modulefile)"'
                    for verb in ("load", "unload"))
    assert run_app(app, tmp_path, setup=load).served("allreduce") == {"bine_latency": 1}
    assert run_app(app, tmp_path, setup=f"{load}; {unload}").report == []
    make(fresh_build, "uninstall")


def test_system_installation_adds_one_file_to_open_mpi(build_dir, tmp_path):
    directory = tmp_path / harness.system_component_dir().lstrip("/")
    directory.mkdir(parents=True)
    make(build_dir, "install-system", f"DESTDIR={tmp_path}")
    assert files_under(directory) == ["mca_coll_bine.so"]
    make(build_dir, "uninstall-system", f"DESTDIR={tmp_path}")
    assert files_under(tmp_path) == []


def test_the_recipes_have_the_version_of_the_project(sources, bine_tool):
    version = harness.run(bine_tool, "--version").stdout.split()[1]
    recipes = sources / "config/recipes"
    for path in (*recipes.rglob("package.py"), *recipes.rglob(f"coll-bine-{version}-*.eb"),
                 recipes / "conda/recipe.yaml", recipes / "debian/changelog"):
        assert set(re.findall(r"\b0\.\d+\.\d+", path.read_text())) == {version}, path
    assert len(list(recipes.rglob(f"coll-bine-{version}-*.eb"))) == 1


@pytest.mark.parametrize("name", ["bine", "bine-bench", "bine-import", "bine-plot", "bine-probe"])
def test_a_tool_has_a_version_and_a_man_page_with_all_its_options(build_dir, name):
    tool = harness.COMPONENT_DIR / name
    version = re.search(r"^PACKAGE_VERSION = (.*)", (build_dir / "Makefile").read_text(), re.M)[1]
    assert harness.run(tool, "--version").stdout == f"{name} {version}\n"

    options = set(re.findall(r"--[a-z-]+", harness.run(tool, "--help").stdout))
    page = tool.with_suffix(".1").read_text().replace("\\-", "-")
    assert {"--help", "--version"} <= options <= set(re.findall(r"--[a-z-]+", page))


def test_user_installation_serves_a_plain_mpirun(build_dir, app, tmp_path):
    advice = make(build_dir, "install-user", f"HOME={tmp_path}").stdout
    exports = re.findall("^export .*", advice, re.M)
    assert not exports or harness.open_mpi_major() >= 5
    assert files_under(tmp_path) == [".openmpi/components/mca_coll_bine.so"]
    job = run_app(app, tmp_path, setup="; ".join(exports) or ":")
    assert job.served("allreduce") == {"bine_latency": 1}, job

    make(build_dir, "uninstall-user", f"HOME={tmp_path}")
    assert run_app(app, tmp_path).report == []


def test_plugin_exports_only_its_component(plugin):
    symbols = harness.run("nm", "--dynamic", "--defined-only", "--just-symbols", plugin).stdout
    assert [name for name in symbols.split() if not name.startswith("_")] \
        == ["mca_coll_bine_component"]


def refusal(sources, directory, *options):
    """What configure says when it refuses the options."""
    job = harness.run(sources / "configure", *options, cwd=directory, check=False)
    assert job.returncode != 0, job
    return job.stderr


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def fake_mpicc(prefix, version):
    """The wrapper of an MPI that has no internal headers."""
    mpicc = script(prefix / "mpicc", f'[ "$1" != --showme:version ] || echo "mpicc: {version} (C)"')
    return [f"MPICC={mpicc}", f"OMPI_INFO={shutil.which('ompi_info')}"]


def test_configure_explains_a_prefix_without_open_mpi(sources, tmp_path):
    message = refusal(sources, tmp_path, f"--with-ompi={tmp_path}")
    assert f"no mpicc in {tmp_path}/bin" in message and "libopenmpi-dev" in message


@pytest.mark.parametrize("version, explanation", [
    ("MPICH 4.0.2", "is not Open MPI's"),
    ("Open MPI 4.0.7", "supports 4.1, 5.0 and 6.0"),
    ("Open MPI 6.1.0", "supports 4.1, 5.0 and 6.0"),
    ("Open MPI 4.1.99", "no checksum of openmpi-4.1.99.tar.bz2"),
])
def test_configure_explains_an_mpi_that_it_cannot_use(sources, tmp_path, version, explanation):
    assert explanation in refusal(sources, tmp_path, *fake_mpicc(tmp_path, version))


def fake_tree(tree, version):
    (tree / "ompi/mca/coll").mkdir(parents=True)
    (tree / "ompi/mca/coll/coll.h").touch()
    (tree / "VERSION").write_text("major={}\nminor={}\nrelease={}\ngreek=rc2\n"
                                  .format(*version.split(".")))
    return tree


def prepare_headers(sources, directory, source="", ompi_info="ompi_info", release="4.1.6"):
    return harness.run(sources / "config/prepare-open-mpi-headers.sh", ompi_info, release,
                       directory / "work", source, check=False,
                       env={"OMPI_MIRROR": f"file://{directory}"})


@pytest.mark.parametrize("make_source, explanation", [
    (lambda path: None, "does not exist"),
    (lambda path: path.mkdir(), "is not Open MPI's source"),
    (lambda path: path.write_text("text"), "is not a tarball"),
    (lambda path: fake_tree(path, "4.1.5"), "holds Open MPI 4.1.5, but 4.1.6 is installed"),
    (lambda path: fake_tree(path, "4.1.6"), "run ./autogen.pl"),
], ids=["absent", "empty", "text", "another release", "a git clone"])
def test_a_source_that_will_not_do_is_explained(sources, tmp_path, make_source, explanation):
    make_source(tmp_path / "source")
    job = prepare_headers(sources, tmp_path, tmp_path / "source")
    assert job.returncode != 0 and explanation in job.stderr, job


def test_a_download_must_succeed_and_have_the_known_checksum(sources, tmp_path):
    job = prepare_headers(sources, tmp_path)
    assert job.returncode != 0 and "could not download" in job.stderr, job
    (tmp_path / "openmpi-4.1.6.tar.bz2").write_text("something else")
    job = prepare_headers(sources, tmp_path)
    assert job.returncode != 0 and "SHA-256" in job.stderr and "--with-ompi-source" in job.stderr
    assert files_under(tmp_path / "work") == []


def test_the_source_is_downloaded_and_configured_like_the_installation(sources, tmp_path):
    tree = fake_tree(tmp_path / "openmpi-5.0.7", "5.0.7")
    script(tree / "configure", 'cp -n "$0" config.status; touch Makefile; echo opal/a.h\n'
                               '[ "$1" != --no-create ] || echo "$@" > ../options')
    tarball = Path(shutil.make_archive(tree, "bztar", tmp_path, tree.name))
    shutil.copytree(sources / "config", tmp_path / "config")
    (tmp_path / "config/open-mpi-releases.txt").write_text(
        f"{hashlib.sha256(tarball.read_bytes()).hexdigest()}  {tarball.name}\n")
    ompi_info = script(tmp_path / "ompi_info", "echo " + "; echo ".join([
        "option:debug:yes", "option:sparse:groups:no", "options:heterogeneous:no",
        "options:ft_mpi_support:yes", "options:mpi-max-object-name:128",
        "mca:threads:qthreads:version:mca", "config:cli: --enable-peruse --with-ucx=/gone"]))

    job = prepare_headers(tmp_path, tmp_path, ompi_info=ompi_info, release="5.0.7")
    assert f"-isystem {tmp_path}/work/build/opal/include" in job.stdout, job
    options = (tmp_path / "work/options").read_text().split()
    assert {"--enable-debug=yes", "--enable-sparse-groups=no", "--with-ft=mpi", "--enable-peruse",
            "--with-max-object-name=128", "--with-threads=qthreads"} <= set(options)
    assert "--with-ucx=/gone" not in options


def test_configure_refuses_a_tree_with_another_layout(build_dir, sources, tmp_path):
    """A configured tree that has the build's own headers, but for longer names of objects."""
    settings = dict(re.findall(r"^(OMPI_\w+) = (.*)", (build_dir / "Makefile").read_text(), re.M))
    tree = fake_tree(tmp_path / "tree", re.match(r"[\d.]+", settings["OMPI_RELEASE"])[0])
    (tree / "Makefile").write_text("top_srcdir = .\nCPPFLAGS = "
                                   + settings["OMPI_CPPFLAGS"].replace("-isystem ", "-I"))
    (tree / "ompi/mca/coll/coll.h").write_text("#include_next <ompi/mca/coll/coll.h>\n")
    (tree / "opal/include").mkdir(parents=True)
    (tree / "opal/include/opal_config.h").write_text(
        "#include_next <opal_config.h>\n#undef OPAL_MAX_OBJECT_NAME\n"
        "#define OPAL_MAX_OBJECT_NAME 128\n")
    message = refusal(sources, tmp_path, f"--with-ompi-source={tree}")
    assert re.search(r"ompi_\w+_t has \d+ bytes in the headers, but \d+ in the library", message)


@pytest.mark.parametrize("version, status", [("4.1", 0), ("5.0", 0), ("6.0", 0), ("4.0", 1)])
def test_the_component_is_added_unchanged_to_supported_trees(sources, tmp_path, version, status):
    fake_tree(tmp_path, f"{version}.0")
    job = harness.run(sources / "config/add-to-open-mpi.sh", tmp_path, check=False)
    assert job.returncode == status, job

    original, copy = sources / "ompi_mca_coll_bine", tmp_path / "ompi/mca/coll/bine"
    if status == 0:
        names = set(files_under(original)) - {"Makefile.in"}
        assert {"configure.m4", "tools/Makefile.am"} <= names
        assert all((copy / name).read_bytes() == (original / name).read_bytes() for name in names)
    else:
        assert "supports 4.1, 5.0 and 6.0" in job.stderr and not copy.exists()


@pytest.mark.skipif(not Path("/var/lib/dpkg/status").exists(), reason="needs Debian's packages")
@pytest.mark.parametrize("is_older", [True, False])
def test_a_build_is_configured_again_after_packages_have_come(sources, tmp_path, is_older):
    """Otherwise the tests would lack the simulator, whose library they have just installed."""
    (tmp_path / "config").mkdir()
    (tmp_path / "build").mkdir()
    (tmp_path / "build/Makefile").touch()
    (tmp_path / "build/config.status").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "build/config.status").chmod(0o755)
    if is_older:
        os.utime(tmp_path / "build/config.status", (0, 0))
    job = harness.run(shutil.copy(sources / "config/configure-build-dir.sh", tmp_path / "config"))
    assert ("--recheck" in job.stdout) == is_older
