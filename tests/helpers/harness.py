"""Starts MPI jobs with the plugin of a build tree, and reads what they print."""

import fcntl
import functools
import os
import re
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import mpich

SOURCE_DIR = Path(__file__).resolve().parents[2]
BUILD_DIR = Path(os.environ.get("BINE_BUILD_DIR", SOURCE_DIR / "build")).resolve()
# In Open MPI's tree the tests are inside the component, and jobs run on the installed Open MPI.
IN_OPEN_MPI = (SOURCE_DIR / "configure.m4").exists()
COMPONENT_DIR = BUILD_DIR if IN_OPEN_MPI else BUILD_DIR / "ompi_mca_coll_bine"
COMPONENT_SOURCE_DIR = SOURCE_DIR if IN_OPEN_MPI else SOURCE_DIR / "ompi_mca_coll_bine"
TESTS_DIR = SOURCE_DIR / "tests"
TESTBED = [sys.executable, str(TESTS_DIR / "bench" / "testbed.py")]
FOR_MPICH = mpich.is_built_for_it(BUILD_DIR)
PLUGIN = COMPONENT_DIR / ".libs" / ("libbine_mpich.so" if FOR_MPICH else "mca_coll_bine.so")
RANK_VARIABLE = "PMI_RANK" if FOR_MPICH else "OMPI_COMM_WORLD_RANK"

DEFAULT_MCA = {
    "coll": "bine,tuned",
    # Naming the transports saves probing for networks in every job.
    "btl": "self,vader",
    # It would patch mmap, which fault injection and the sanitizers want for themselves.
    "osc": "^ucx",
    # There are more ranks than cores.
    "mpi_yield_when_idle": 1,
}

# Without these settings, UCX and OFI decline a host that has no network for them.
PMLS = {
    "ob1": {"pml": "ob1"},
    "ucx": {"pml": "ucx", "pml_ucx_tls": "any", "pml_ucx_devices": "any",
            "opal_common_ucx_tls": "any", "opal_common_ucx_devices": "any",
            "opal_common_ucx_opal_mem_hooks": 0},
    "ofi": {"pml": "cm", "mtl": "ofi", "mtl_ofi_provider_include": "tcp;ofi_rxm"},
}
PML_ENVIRONMENT = {
    "UCX_TLS": "self,mm",  # without single copy, which some tests watch for
    "UCX_MEM_MMAP_HOOK_MODE": "none",  # fault injection has its own hook
    "FI_MR_CACHE_MONITOR": "disabled",  # likewise
    "FI_TCP_IFACE": "lo",
    "FI_PROVIDER": "tcp,ofi_rxm",  # saves probing for the others
    "FI_OFI_RXM_MSG_RX_SIZE": "128",  # saves filling 64 MiB in each rank
}
PML = os.environ.get("BINE_TEST_PML", "ob1")
DEFAULT_MCA |= PMLS[PML]
if os.environ.get("BINE_TEST_CHECK"):
    DEFAULT_MCA["coll_bine_check"] = 1

# Shared memory does not reach from one job to another.
SPAWNING = {"btl": "self,vader,tcp", "btl_tcp_if_include": "lo"}
SPAWNING_ENVIRONMENT = {"UCX_TLS": "self,mm,tcp", "UCX_NET_DEVICES": "lo"}

# The command that runs a program of another architecture. config/test-arm.sh sets this.
EMULATOR = os.environ.get("BINE_TEST_EMULATOR", "").split()

# Goes before a rank's command. glibc then fills fresh and freed memory, with other bytes on each
# rank, so whatever reads either behaves differently from rank to rank.
DIRTY_HEAP = ("sh", "-c", "export GLIBC_TUNABLES=glibc.malloc.tcache_count=0 "
              f'MALLOC_PERTURB_=$((255 - {RANK_VARIABLE} * 89 % 255)); exec "$@"', "sh")

# Rarely, the thread of PMIx 4.2 crashes in its chain of event handlers as a rank ends. bine has no
# such handler, and no frame on that stack.
CRASH_OF_PMIX = re.compile(r"\[ 1\] \S*libpmix\.so.*\n.*\[ 2\] \S*libevent_core")

# The sanitizer's library, if the build has one. config/test-sanitized.sh sets this.
SANITIZER = os.environ.get("BINE_TEST_SANITIZER")


def built(path):
    """Returns the path of a build product, which must exist."""
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing: run `make check`, or set BINE_BUILD_DIR")
    return path


@functools.cache
def system_component_dir():
    line = subprocess.check_output(["ompi_info", "--parsable", "--path", "pkglibdir"], text=True)
    return line.strip().split(":", 2)[2]


@functools.cache
def open_mpi_release():
    if FOR_MPICH:
        return "0"
    text = subprocess.check_output(["ompi_info", "--version"], text=True)
    return text.partition("Open MPI v")[2].split()[0]


def open_mpi_major():
    return int(open_mpi_release().partition(".")[0])


@functools.cache
def components():
    """Those of this Open MPI, such as "pml:ob1"."""
    return set(re.findall(r"^mca:(\w+:\w+):version", run("ompi_info", "--parsable").stdout, re.M))


def parameter_name(name):
    return f"BINE_{name.upper()}" if FOR_MPICH else f"coll_bine_{name}"


def variable(name):
    """The variable of the environment that sets one of bine's parameters."""
    return parameter_name(name) if FOR_MPICH else f"OMPI_MCA_{parameter_name(name)}"


def serves_requests():
    return not FOR_MPICH or mpich.has_hook(BUILD_DIR)


def has_fault_tolerance():
    if FOR_MPICH:
        return False
    text = subprocess.check_output(["ompi_info", "--parsable", "--config"], text=True)
    return "options:ft_mpi_support:yes" in text


@functools.cache
def pmix_environment():
    """Without this, Open MPI 5's mpirun hands the component path to PMIx too."""
    found = re.search("^PMIX_COMPONENT_DIR = (.+)", (BUILD_DIR / "Makefile").read_text(), re.M)
    return {"PMIX_MCA_mca_base_component_path": found[1]} if found else {}


def mpi_environment():
    """The caller's environment, changed so that Open MPI finds this build's plugin."""
    env = {name: value for name, value in (PML_ENVIRONMENT | os.environ).items()
           if not name.startswith(("OMPI_MCA_coll", "OMPI_MCA_mca_base_component_path"))
           and not (FOR_MPICH and name.startswith("BINE_"))}
    if not IN_OPEN_MPI and not FOR_MPICH:
        # This path replaces the system's directory, so it lists both. mpirun fails obscurely if
        # one is missing.
        directories = f"{built(PLUGIN.parent)}:{system_component_dir()}"
        env["OMPI_MCA_mca_base_component_path"] = directories
        env |= pmix_environment()
    # hwloc's plugins look for GPUs and PCI devices, which takes a quarter of a short job.
    env["HWLOC_PLUGINS_PATH"] = os.devnull
    if os.geteuid() == 0:
        env["OMPI_ALLOW_RUN_AS_ROOT"] = env["OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"] = "1"
    return env


def sanitizer_environment():
    """For what loads the plugin, or starts programs that do. Open MPI has leaks of its own."""
    options = "detect_leaks=0:verify_asan_link_order=0"
    return {"LD_PRELOAD": SANITIZER, "ASAN_OPTIONS": options} if SANITIZER else {}


@dataclass(frozen=True)
class ReportRow:
    """A line of the table that coll_bine_report prints."""

    collective: str
    algorithm: str
    calls: int
    bytes: int
    reason: str


@dataclass(frozen=True)
class Job:
    """A command that has ended."""

    command: list
    returncode: int
    stdout: str
    stderr: str

    def __str__(self):
        failures = "".join(re.findall(r"^FAILED .*\n", self.stderr, re.M)[:20])
        return (f"{' '.join(self.command)}\nexit status {self.returncode}\n{failures}"
                f"--- stdout\n{self.stdout[-6000:]}\n--- stderr\n{self.stderr[-6000:]}")

    @property
    def report(self):
        rows = (line.split() for line in self.stderr.splitlines() if line.startswith("[bine] "))
        return [ReportRow(row[1], row[2], int(row[3]), int(row[4]), " ".join(row[5:]))
                for row in rows if len(row) >= 5 and row[3].isdigit() and row[4].isdigit()]

    def served(self, collective):
        """How many calls of the collective each algorithm served, by the report."""
        calls = {}
        for row in self.report:
            if row.collective == collective:
                calls[row.algorithm] = calls.get(row.algorithm, 0) + row.calls
        return calls


class Unstoppable(AssertionError):
    """A command outlived its time, and then SIGTERM too."""


def stop(process):
    """Ends a process group. SIGTERM comes first, so that mpirun takes its ranks with it."""
    os.killpg(process.pid, signal.SIGTERM)
    try:
        return process.communicate(timeout=10)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        return process.communicate(timeout=10)


def runnable(word):
    """The words that stand for one: a program of a cross-build needs its emulator."""
    is_built = EMULATOR and isinstance(word, Path) and word.is_relative_to(BUILD_DIR)
    return [*EMULATOR, str(word)] if is_built and os.access(word, os.X_OK) else [str(word)]


def run(*command, env=None, cwd=None, timeout=120, check=True):
    """Runs a command in mpi_environment() plus `env`, and in a process group of its own."""
    command = [part for word in command for part in runnable(word)]
    if "mpirun" in command or command[0] == "ompi_info":
        env = sanitizer_environment() | (env or {})
    process = subprocess.Popen(command, env=mpi_environment() | (env or {}), cwd=cwd, text=True,
                               errors="replace", start_new_session=True, stdin=subprocess.DEVNULL,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        output = process.communicate(timeout=timeout)
    except subprocess.TimeoutExpired:
        output = stop(process)
        job = Job(command, process.returncode, *output)
        error = Unstoppable if job.returncode == -signal.SIGKILL else AssertionError
        raise error(f"still running after {timeout} s: {job}") from None
    except KeyboardInterrupt:
        stop(process)
        raise
    job = Job(command, process.returncode, *output)
    if check and job.returncode != 0:
        raise AssertionError(str(job))
    return job


def compiler(name):
    """The build's mpicc or mpifort."""
    return mpich.tool(BUILD_DIR, name, prefix=None) if FOR_MPICH else name


def compile_mock(name, folder):
    """Builds mocks/NAME.c as a library to preload, and returns its path."""
    library = folder / f"{name}.so"
    run(compiler("mpicc"), "-shared", "-fPIC", TESTS_DIR / "mocks" / f"{name}.c",
        "-o", library, "-ldl")
    return library


def mpiexec(ranks, *command, parameters, options, launcher, **run_options):
    """mpirun() under MPICH. Of Open MPI's parameters and options, it follows those that it can."""
    variables = dict(setting.split("=", 1) for setting in options[1::2])
    assert set(options[::2]) <= {"-x"}, options
    settings = {name.removeprefix("coll_bine_"): value for name, value in parameters.items()
                if name.startswith("coll_bine_") and value is not None}
    preloads = [*filter(None, [SANITIZER]), *[built(PLUGIN)] * (parameters["coll"] != "^bine")]
    yields = bool(parameters["mpi_yield_when_idle"])
    with open("/proc/cpuinfo") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH if yields else fcntl.LOCK_EX)
        # MPICH 5 copies from past the end of a buffer as it starts.
        variables = {"ASAN_OPTIONS": "detect_leaks=0:replace_intrin=0"} | variables
        words = mpich.launcher(BUILD_DIR, ranks, settings, preloads, yields, variables)
        return run(*launcher, *words, *DIRTY_HEAP, *command, **run_options)


def mpirun(ranks, *command, bine=None, mca=None, options=(), launcher=(), **run_options):
    """Runs `command` on `ranks` ranks of this host.

    `bine` holds parameters without their coll_bine_ prefix. `mca` holds any others, and overrides
    DEFAULT_MCA, where None removes a default. `options` are further words for mpirun, and
    `launcher` goes before it. The remaining keywords are those of run().
    """
    parameters = DEFAULT_MCA | (mca or {})
    parameters |= {f"coll_bine_{name}": value for name, value in (bine or {}).items()}
    if FOR_MPICH:
        return mpiexec(ranks, *command, parameters=parameters, options=options, launcher=launcher,
                       **run_options)
    words = [*launcher, "mpirun", "-n", ranks, "--oversubscribe", "--bind-to", "none", *options]
    if open_mpi_release() == "6.0.0a1" and parameters["btl"] == DEFAULT_MCA["btl"]:
        # Its btl/sm loses messages of several threads in its fast boxes, without bine too.
        parameters["btl_sm_fbox_max"] = 0
    if open_mpi_major() >= 5:
        # Otherwise PMIx may put the start of a cut line before another stream's next one.
        words += ["--output", ":raw"]
    for name, value in parameters.items():
        if value is not None:
            words += ["--mca", name, value]
    # Where tests run side by side, a job whose waits spin must have the cores to itself.
    with open("/proc/cpuinfo") as lock, tempfile.TemporaryDirectory() as session:
        if open_mpi_major() >= 5:
            # It fails on the directory that a killed mpirun with the same process id has left.
            words += ["--prtemca", "prte_tmpdir_base", session]
        fcntl.flock(lock, fcntl.LOCK_SH if parameters["mpi_yield_when_idle"] else fcntl.LOCK_EX)
        try:
            job = run(*words, *DIRTY_HEAP, *command, **run_options | {"check": False})
        except Unstoppable:
            # After an abort, 4.1's mpirun may deadlock. One that waits for ranks takes SIGTERM.
            job = None
        if job is None or CRASH_OF_PMIX.search(job.stderr):
            return run(*words, *DIRTY_HEAP, *command, **run_options)
    if run_options.get("check", True) and job.returncode != 0:
        raise AssertionError(str(job))
    return job
