"""Includes go one way, in the order that docs/architecture.md lists the folders."""

import graphlib
import re
from pathlib import Path

import harness

COMPONENT = harness.COMPONENT_SOURCE_DIR
MANUAL = (harness.SOURCE_DIR / "docs/architecture.md").read_text()
LAYERS = re.findall(r"^\| `([\w/]+/|coll_bine[._][h*])` \|", MANUAL, re.MULTILINE)

# Of Open MPI's names. The engine's comments may speak of MPI's own, such as MPI_Comm_idup.
OPEN_MPI_NAME = re.compile(r"\b(?:ompi|opal|mca|OMPI|OPAL|MCA|MPI)_\w+")
COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)


def layer_of(path):
    """The last and most particular layer that a file is in, or None if it is not ours."""
    matching = [layer for layer in LAYERS if (str(path).startswith(layer) if layer.endswith("/")
                                              else Path("/", path).match(f"/{layer}"))]
    return LAYERS.index(max(matching, key=len)) if matching else None


def sources():
    paths = (path.relative_to(COMPONENT) for path in COMPONENT.rglob("*.[ch]"))
    return [path for path in paths if path.parts[0] != "tests" and path.name != "help_text.h"
            and not path.parts[0].startswith("mpiext") and path.parts[0] != "ompi"]


def includes():
    """The pairs of one of our files and a header that it names, in quotes or as <mpi.h>."""
    return [(path, Path(header)) for path in sources()
            for header in re.findall(r'^# *include (?:"|<(?=mpi))(.+?)[">]',
                                     (COMPONENT / path).read_text(), re.MULTILINE)]


def test_every_file_is_in_a_layer():
    assert len(LAYERS) == 20 and [path for path in sources() if layer_of(path) is None] == []


def test_a_directory_includes_only_from_those_before_it():
    assert len(includes()) > 400
    assert [(path, header) for path, header in includes()
            if (layer_of(header) or 0) > layer_of(path)] == []


def test_only_the_hosts_and_the_component_see_an_mpi_library():
    seers = {path.parts[0] if len(path.parts) > 1 else "component" for path, header in includes()
             if layer_of(header) is None and header.name != "help_text.h"
             and path.parts[:2] not in {("tools", "bench"), ("tools", "probe")}}
    assert {"open_mpi", "mpich"} <= seers <= {"open_mpi", "mpich", "component"}


def test_neither_host_includes_from_the_other():
    assert [(path, header) for path, header in includes() if layer_of(header) is not None
            and (path.parts[0] == "mpich") != (header.parts[0] == "mpich")
            and header.parts[0] not in ("core", "engine", "diagnosis", "common")
            and "mpich" in (path.parts[0], header.parts[0])] == []


def test_the_engine_uses_no_name_of_open_mpi():
    portable = [path for path in sources()
                if path.parts[0] in ("core", "engine", "diagnosis", "common")]
    assert len(portable) > 200
    assert {(path, name) for path in portable for name in OPEN_MPI_NAME.findall(
        COMMENT_OR_STRING.sub("", (COMPONENT / path).read_text()))} == set()


def test_no_two_modules_need_each_other():
    modules = graphlib.TopologicalSorter()
    for path, header in includes():
        if path.with_suffix("") != header.with_suffix(""):
            modules.add(path.with_suffix(""), header.with_suffix(""))
    assert list(modules.static_order())
