/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/analysis/fault.h"

#include "core/plan/team.h"

#include <stdarg.h>

static const char *const kind_names[] = {
    [BINE_FAULT_DISAGREEMENT] = "disagreement",
    [BINE_FAULT_MALFORMED] = "malformed transfer",
    [BINE_FAULT_DEADLOCK] = "deadlock",
    [BINE_FAULT_MISMATCH] = "mismatched message",
    [BINE_FAULT_IN_FLIGHT] = "buffer in flight",
    [BINE_FAULT_DIAGONAL] = "diagonal message",
    [BINE_FAULT_UNDEFINED] = "undefined data",
    [BINE_FAULT_MISALIGNED] = "misaligned reduction",
    [BINE_FAULT_WRONG_OUTPUT] = "wrong output",
    [BINE_FAULT_MISSING] = "missing contribution",
    [BINE_FAULT_DUPLICATE] = "duplicate contribution",
    [BINE_FAULT_ORDER] = "operand order",
    [BINE_FAULT_BRACKETING] = "different bracketing",
    [BINE_FAULT_TOO_LARGE] = "too large",
};

bool bine_fail(bine_fault_t *fault, bine_fault_kind_t kind, bine_fault_place_t place,
               const char *format, ...)
{
    fault->kind = kind;
    fault->place = place;

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->detail, sizeof(fault->detail), format, arguments);
    va_end(arguments);
    return false;
}

bool bine_fail_for_memory(bine_fault_t *fault)
{
    bine_fault_place_t nowhere = {BINE_NO_ROUND, BINE_NOBODY, BINE_NO_UNIT};
    return bine_fail(fault, BINE_FAULT_TOO_LARGE, nowhere, "out of memory");
}

void bine_fault_print(const bine_fault_t *fault, FILE *stream)
{
    fputs(kind_names[fault->kind], stream);
    if (BINE_NO_ROUND != fault->place.round) {
        fprintf(stream, ", round %d", fault->place.round);
    }
    if (BINE_NOBODY != fault->place.rank) {
        fprintf(stream, ", rank %d", fault->place.rank);
    }
    if (BINE_NO_UNIT != fault->place.unit) {
        fprintf(stream, ", unit %zu", fault->place.unit);
    }
    fprintf(stream, ": %s\n", fault->detail);
}
