# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""Turns one topology of Slurm's topology.yaml into the lines of a topology.conf."""

import re
import sys
from pathlib import Path
from typing import Any, Optional

from text import InputError, read_file

# By kind: the key of its list, and the keys of an entry in topology.conf's words.
KINDS = {"tree": ("switches", {"switch": "SwitchName", "children": "Switches", "nodes": "Nodes"}),
         "block": ("blocks", {"block": "BlockName", "nodes": "Nodes"}),
         "ring": ("rings", {"ring": "RingName", "nodes": "Nodes"})}


def mapping(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{what} is not a list of keys and values")
    return {str(key).lower(): item for key, item in value.items()}


def is_true(value: Any) -> bool:
    return isinstance(value, str) and value.lower() in ("true", "yes", "y", "on", "1")


def word(value: Any, what: str) -> str:
    parts = value if isinstance(value, list) else [value]
    text = ",".join(part if isinstance(part, str) else "?" for part in parts)
    text = re.sub(r"\s*,\s*", ",", text.strip())
    if not re.fullmatch(r"[\w.,:\[\]-]*", text):
        raise InputError(f"{what} is no name or list of names: {text[:60]!r}")
    return text


def load(path: Path) -> list[dict[str, Any]]:
    try:
        import yaml
    except ImportError:
        raise InputError(f"{sys.executable} cannot load PyYAML; install python3-yaml, or set "
                         "PYTHON to a Python that has it") from None
    text = read_file(path)
    try:
        # This loader leaves names such as 010 and "no" as text.
        document = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(document, list) or not document:
        raise InputError(f"{path}: expected a list that starts with '- topology: NAME'")
    return [mapping(entry, f"{path}: a topology") for entry in document]


def choose(topologies: list[dict[str, Any]], wanted: Optional[str], path: Path) -> dict[str, Any]:
    names = [word(topology.get("topology", ""), f"{path}: a name") for topology in topologies]
    for name, topology in zip(names, topologies):
        if (name.lower() == wanted.lower() if wanted
                else is_true(topology.get("cluster_default")) or len(topologies) == 1):
            return topology
    problem = f"has no topology '{wanted}'" if wanted else "has no cluster_default"
    raise InputError(f"{path} {problem}; give --topology one of {', '.join(names)}")


def entry_line(entry: Any, keys: dict[str, str], place: str) -> str:
    fields = mapping(entry, f"{place}: an entry")
    for key in fields.keys() - keys.keys():
        raise InputError(f"{place}: '{key}' is none of {', '.join(keys)}")
    if next(iter(keys)) not in fields:
        raise InputError(f"{place}: an entry has no '{next(iter(keys))}'")
    return " ".join(f"{name}={word(fields[key], f'{place}: {key}')}"
                    for key, name in keys.items() if fields.get(key))


def convert(path: Path, wanted: Optional[str]) -> list[str]:
    topology = choose(load(path), wanted, path)
    place = f"{path}: topology {topology.get('topology', '')}"
    kinds = [kind for kind in KINDS if kind in topology]
    if len(kinds) + is_true(topology.get("flat")) != 1:
        raise InputError(f"{place} needs exactly one of {', '.join(KINDS)} and flat")
    if not kinds:
        return ["# The topology is flat."]
    list_key, keys = KINDS[kinds[0]]
    body = mapping(topology[kinds[0]], f"{place}: {kinds[0]}")
    if not isinstance(body.get(list_key), list):
        raise InputError(f"{place} has no list of {list_key}")
    lines = [entry_line(entry, keys, place) for entry in body[list_key]]
    if body.get("block_sizes"):
        lines.append(f"BlockSizes={word(body['block_sizes'], f'{place}: block_sizes')}")
    return lines
