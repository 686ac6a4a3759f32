#!/bin/sh
# Copyright (c) 2026      The coll/bine authors.  All rights reserved.
# SPDX-License-Identifier: BSD-3-Clause

# Usage: from-help.sh TOOL SUMMARY
# Print a tool's man page. It is made of the tool's own --help, so the two cannot disagree.
set -eu

tool=$1
name=$(basename "$tool")
# In a batch job, bine-bench would take these for a launcher's and start MPI.
unset OMPI_COMM_WORLD_RANK PMIX_RANK PMI_RANK SLURM_STEP_ID

# The help is laid out already, so it stays as it is.
verbatim() {
    echo .nf
    printf '%s\n' "$1" | sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/`/\\(ga/g' \
        -e 's/^\./\\\&./'
    echo .fi
}

version=$("$tool" --version)
help=$("$tool" --help)
commands=$(printf '%s\n' "$help" | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p')

printf '.TH %s 1 "" "%s" "coll/bine"\n' "$(echo "$name" | tr '[:lower:]' '[:upper:]')" "$version"
printf '.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n' "$name" "$2"
verbatim "$help"
[ -z "$commands" ] || echo .SH COMMANDS
for command in $commands; do
    help=$("$tool" "$command" --help)
    echo ".SS $name $command"
    verbatim "$help"
done
echo '.SH SEE ALSO'
for other in bine bine-bench bine-plot; do
    [ "$other" = "$name" ] || echo ".BR $other (1),"
done
printf '.BR mpirun (1),\n.BR ompi_info (1)\n'
