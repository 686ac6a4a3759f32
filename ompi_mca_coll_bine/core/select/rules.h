/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The value of coll_bine_COLLECTIVE_rules, such as shm:nodes=1/ring:bytes=64k-:segment=32k.
 * Users keep these in files, so what is valid stays valid. docs/tuning.md has the syntax.
 */

#ifndef BINE_CORE_SELECT_RULES_H
#define BINE_CORE_SELECT_RULES_H

#include "core/plan/call.h"
#include "core/site/complaint.h"

#include <stdint.h>

#define BINE_MAX_RULES 128
#define BINE_MAX_RULES_LENGTH 65536
#define BINE_MAX_RULE_FIELD_LENGTH 100

/* Open MPI 5's mpirun cuts a longer line of a file in two. */
#define BINE_LONGEST_LINE_BYTES 2047

/* Both ends are included. */
typedef struct bine_rule_range_t {
    size_t least;
    size_t most;
} bine_rule_range_t;

typedef enum bine_rule_op_t {
    BINE_ANY_OP,
    BINE_COMMUTATIVE_OP,
    BINE_NONCOMMUTATIVE_OP
} bine_rule_op_t;

typedef struct bine_user_rule_t {
    int algorithm; /* BINE_AUTO, BINE_FALLBACK or an algorithm's number */
    bine_rule_range_t ranks;
    bine_rule_range_t nodes;
    bine_rule_range_t bytes;
    bine_rule_op_t op;
    bool is_optional; /* the rule is skipped if its algorithm cannot serve the call */
    size_t segment_bytes;
    int radix;
    bine_bound_t bound;
    bool shares_memory; /* messages inside a node use shared memory, whatever the algorithm */
} bine_user_rule_t;

typedef struct bine_rules_t {
    int count;
    bine_user_rule_t rules[BINE_MAX_RULES];
} bine_rules_t;

/* False if the text is invalid. That, or a blank text, leaves no rules. */
bool bine_rules_parse(const char *text, bine_collective_t collective, bine_rules_t *rules,
                      bine_complaint_t *complaint);

/* Equal for rules that say the same, however they were spelt. */
uint64_t bine_rules_fingerprint(const bine_rules_t *rules);

/* The first rule that matches the call, or NULL. Equal on all ranks. */
const bine_user_rule_t *bine_rules_match(const bine_rules_t *rules, const bine_call_t *call);

#endif
