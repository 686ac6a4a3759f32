"""Threads and threaded progress, with a plugin that is built for ThreadSanitizer.

Open MPI itself is not instrumented. requests/sanitizer.h tells of the order that its requests give.
"""

import concurrent.futures
import os

import pytest

import harness
from jobs import OB1, ROOMY, assert_bine_served

pytestmark = [
    pytest.mark.open_mpi,
    pytest.mark.slow,
    pytest.mark.skipif(harness.IN_OPEN_MPI or bool(harness.SANITIZER),
                       reason="needs a separate plugin, and no other sanitizer")]

COMPONENT = harness.COMPONENT_SOURCE_DIR
PROGRAMS = harness.TESTS_DIR / "programs"
REQUESTS = PROGRAMS / "mpi/requests"
GCC = ("gcc", "-g1", "-O1", "-fsanitize=thread", "-fPIC", "-I", PROGRAMS)


def compile_all(sources, folder, *flags):
    def compile_one(source):
        target = folder / "-".join(source.with_suffix(".o").parts[-3:])
        harness.run(*GCC, *flags, "-c", source, "-o", target, cwd=harness.COMPONENT_DIR)
        return target
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compile_one, sources))


@pytest.fixture(scope="module")
def play(mpirun, tmp_path_factory):
    """The core, which keeps no state of its own, comes from the ordinary build."""
    folder = tmp_path_factory.mktemp("sanitized")
    harness.run("make", "-s", "-C", harness.COMPONENT_DIR, "compile_flags.txt")
    flags = (harness.COMPONENT_DIR / "compile_flags.txt").read_text().splitlines()
    flags.append("-Wno-tsan")  # of fences, which Open MPI's headers have
    core = harness.built(harness.COMPONENT_DIR / ".libs/libbine_core.a")

    # The kernels only compute, and would take long to compile.
    folders = ("engine", "diagnosis", "common", "open_mpi")
    sources = [source for pattern in ("*.c", *(f"{folder}/**/*.c" for folder in folders))
               for source in COMPONENT.glob(pattern) if source.name != "kernels.c"]
    objects = compile_all(sources, folder, *flags, "-include", REQUESTS / "sanitizer.h")
    objects.append(folder / "libcompletion.so")
    harness.run(*GCC, *flags, "-fno-sanitize=thread", "-shared", REQUESTS / "sanitizer.c",
                "-o", objects[-1], cwd=harness.COMPONENT_DIR)
    harness.run("mpicc", "-fsanitize=thread", "-shared", *objects, core, "-lm",
                "-o", folder / "mca_coll_bine.so")
    sources = set(REQUESTS.glob("*.c")) - {REQUESTS / "sanitizer.c"}
    objects = compile_all([*sources, PROGRAMS / "mpi/case/watchdog.c"], folder, *flags)
    # Reports name the plugin's lines only if it is loaded from the start.
    harness.run("mpicc", "-fsanitize=thread", *objects, "-Wl,--no-as-needed",
                folder / "mca_coll_bine.so", "-o", folder / "requests")

    def run(*scenes, **bine):
        # Only the ranks can load this plugin.
        return mpirun(2, "env",
                      f"TSAN_OPTIONS=halt_on_error=1:suppressions={REQUESTS}/suppressions.txt",
                      f"OMPI_MCA_mca_base_component_path={folder}:{harness.system_component_dir()}",
                      folder / "requests", "--threads", *scenes, bine={"report": 1} | ROOMY | bine,
                      check=False, mca=OB1,
                      # PMIx 5's fixed addresses and UCX's hooks are in the sanitizer's way.
                      env={"PMIX_MCA_gds": "hash", "UCX_MEM_EVENTS": "no"})
    return run


@pytest.mark.parametrize("nodes", [None, "1+1"], ids=["one node", "faked nodes"])
@pytest.mark.parametrize("progress_thread", [0, 1])
def test_threads_do_not_race(play, progress_thread, nodes):
    scenes = ["overlaps", "outlives_objects"] if progress_thread else []
    job = play("threads", *scenes, progress_thread=progress_thread, fake_nodes=nodes,
               cache_size=256 * 1024)
    assert "ThreadSanitizer" not in job.stderr and job.returncode == 0, job.stderr
    assert_bine_served(job, ["allreduce", "iallreduce", "ialltoall", "allreduce_init"])
