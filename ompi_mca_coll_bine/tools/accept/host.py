# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

"""The words that differ between a build for Open MPI and one for MPICH."""

import os

FOR_MPICH = bool(os.environ.get("COLL_BINE_FOR_MPICH"))

STOCK = "stock MPI" if FOR_MPICH else "stock Open MPI"
PLACE_OF_SETTINGS = "a job's environment" if FOR_MPICH else "Open MPI's etc/openmpi-mca-params.conf"


def parameter(name: str) -> str:
    return f"BINE_{name.upper()}" if FOR_MPICH else f"coll_bine_{name}"


def setting(name: str, value: str) -> str:
    return f"export {parameter(name)}={value}" if FOR_MPICH else f"{parameter(name)} = {value}"
