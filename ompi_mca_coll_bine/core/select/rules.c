/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/select/rules.h"

#include "core/compose/model.h"
#include "core/plan/arithmetic.h"
#include "core/select/constraints.h"
#include "core/select/parse.h"
#include "core/site/fingerprint.h"
#include "core/site/lines.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"

/* A comma cannot separate rules: ranks=2,4 would then end in a rule for algorithm number 4. */
#define SEPARATORS ":/"

typedef enum field_t {
    RANKS,
    NODES,
    BYTES,
    OP,
    SEGMENT,
    RADIX,
    BOUND,
    OPTIONAL, /* this and the later ones have no value */
    SHARED,
    FIELD_COUNT
} field_t;

static const char *const field_names[FIELD_COUNT] = {
    "ranks", "nodes", "bytes", "op", "segment", "radix", "bound", "optional", "shared"};

static const bine_rule_range_t any_number = {0, SIZE_MAX};

static bool parse_range(char *text, bine_rule_range_t *range, bine_complaint_t *complaint)
{
    const char *least = bine_text_trim(strsep(&text, "-"), BLANKS);
    const char *most = NULL == text ? least : bine_text_trim(text, BLANKS);
    if (('\0' == *least && '\0' == *most)
        || ('\0' != *least && !bine_parse_bytes(least, &range->least))
        || ('\0' != *most && !bine_parse_bytes(most, &range->most))) {
        return BINE_COMPLAIN(complaint, "this is not a range such as 8, 2-16, 64k- or -1m");
    }
    return range->least <= range->most || BINE_COMPLAIN(complaint, "the range runs backwards");
}

static bool parse_op(const char *text, bine_rule_op_t *op, bine_complaint_t *complaint)
{
    if (0 == strcasecmp(text, "commutative")) {
        *op = BINE_COMMUTATIVE_OP;
    } else if (0 == strcasecmp(text, "noncommutative")) {
        *op = BINE_NONCOMMUTATIVE_OP;
    } else {
        return BINE_COMPLAIN(complaint, "op is either commutative or noncommutative");
    }
    return true;
}

static bool parse_radix(const char *text, bine_collective_t collective, bine_user_rule_t *rule,
                        bine_complaint_t *complaint)
{
    const bine_algorithm_t *algorithm = bine_algorithm_by_number(collective, rule->algorithm);
    if (NULL == algorithm || 0 == (algorithm->tags & BINE_TAG_RADIX)) {
        return BINE_COMPLAIN(complaint,
                             "the algorithm has no radix; see \"bine list --tag radix\"");
    }
    return (bine_parse_int(text, &rule->radix) && rule->radix >= 2 && rule->radix <= BINE_MAX_RADIX)
           || BINE_COMPLAIN(complaint, "a radix is a number from 2 to %d", BINE_MAX_RADIX);
}

static bool parse_bound(const char *text, bine_bound_t *bound, bine_complaint_t *complaint)
{
    for (*bound = BINE_AS_MODELLED + 1; *bound < BINE_BOUND_COUNT; ++*bound) {
        if (0 == strcasecmp(text, bine_bound_name(*bound))) {
            return true;
        }
    }
    return BINE_COMPLAIN(complaint, "bound is latency, messages or bandwidth");
}

static bool parse_value(field_t field, char *text, bine_collective_t collective,
                        bine_user_rule_t *rule, bine_complaint_t *complaint)
{
    switch (field) {
    case RANKS:
        return parse_range(text, &rule->ranks, complaint);
    case NODES:
        return parse_range(text, &rule->nodes, complaint);
    case BYTES:
        if (bine_collective_has_edges(collective)) {
            return BINE_COMPLAIN(complaint,
                                 "the ranks of %s have different sizes, so bytes cannot choose its "
                                 "algorithm",
                                 bine_collective_name(collective));
        }
        return parse_range(text, &rule->bytes, complaint);
    case OP:
        if (!bine_collective_reduces(collective)) {
            return BINE_COMPLAIN(complaint, "%s has no op", bine_collective_name(collective));
        }
        return parse_op(text, &rule->op, complaint);
    case SEGMENT:
        if (BINE_FALLBACK == rule->algorithm) {
            return BINE_COMPLAIN(complaint, "fallback has no segment size");
        }
        return bine_parse_bytes(text, &rule->segment_bytes)
               || BINE_COMPLAIN(complaint, "this is not a size such as 4096, 64k or 1m");
    case BOUND:
        return parse_bound(text, &rule->bound, complaint);
    default:
        return parse_radix(text, collective, rule, complaint);
    }
}

/* `seen` has a bit for each field that the rule has had. */
static bool parse_field(char *text, bine_collective_t collective, bine_user_rule_t *rule,
                        unsigned *seen, bine_complaint_t *complaint)
{
    const char *name = bine_text_trim(strsep(&text, "="), BLANKS);
    int field = 0;
    while (field < FIELD_COUNT && 0 != strcasecmp(name, field_names[field])) {
        ++field;
    }
    if (FIELD_COUNT == field || (field >= OPTIONAL) != (NULL == text)) {
        return BINE_COMPLAIN(complaint, "the fields after an algorithm are ranks=, nodes=, bytes=, "
                                        "op=, segment=, radix=, bound=, optional and shared");
    }
    if (0 != (*seen & 1U << field)) {
        return BINE_COMPLAIN(complaint, "the rule has %s twice", field_names[field]);
    }
    *seen |= 1U << field;
    rule->is_optional |= OPTIONAL == field;
    rule->shares_memory |= SHARED == field;
    return NULL == text
           || parse_value((field_t) field, bine_text_trim(text, BLANKS), collective, rule,
                          complaint);
}

static bool start_rule(const char *text, bine_collective_t collective, bine_user_rule_t *rule,
                       bine_complaint_t *complaint)
{
    const char *name = bine_collective_name(collective);
    *rule = (bine_user_rule_t){.ranks = any_number, .nodes = any_number, .bytes = any_number};
    if ('\0' == *text || NULL != strchr(text, '=')) {
        return BINE_COMPLAIN(complaint, "a rule starts with an algorithm");
    }
    return bine_parse_algorithm(text, collective, &rule->algorithm)
           || BINE_COMPLAIN(complaint, "%s has no such algorithm; see \"bine list %s\"", name,
                            name);
}

/* Reads the `length` characters at `start` as the algorithm if `seen` is NULL, or as a field. */
static bool parse_part(const char *start, size_t length, bine_collective_t collective,
                       bine_user_rule_t *rule, unsigned *seen, bine_complaint_t *complaint)
{
    if (length > BINE_MAX_RULE_FIELD_LENGTH) {
        return BINE_COMPLAIN(complaint, "a field is limited to %d characters",
                             BINE_MAX_RULE_FIELD_LENGTH);
    }
    char part[BINE_MAX_RULE_FIELD_LENGTH + 1];
    snprintf(part, sizeof(part), "%.*s", (int) length, start);
    if (NULL != strpbrk(part, "\"'#")) {
        return BINE_COMPLAIN(complaint, "Open MPI keeps quotes and comments as part of a value");
    }
    for (const char *letter = part; '\0' != *letter; ++letter) {
        if (!isascii((unsigned char) *letter)) {
            return BINE_COMPLAIN(
                complaint, "a character is not ASCII, such as a no-break space or a long dash");
        }
    }
    if (NULL != strpbrk(part, ",;")) {
        return BINE_COMPLAIN(complaint, "rules are separated by / and their fields by :");
    }
    return NULL == seen ? start_rule(part, collective, rule, complaint)
                        : parse_field(part, collective, rule, seen, complaint);
}

static size_t length_without_blanks(const char *start)
{
    size_t length = strcspn(start, SEPARATORS);
    while (length > 0 && NULL != strchr(BLANKS, start[length - 1])) {
        --length;
    }
    return length;
}

bool bine_rules_parse(const char *text, bine_collective_t collective, bine_rules_t *rules,
                      bine_complaint_t *complaint)
{
    rules->count = 0;
    if ('\0' == text[strspn(text, BLANKS)]) {
        return true;
    }
    if (strlen(text) > BINE_MAX_RULES_LENGTH) {
        return BINE_COMPLAIN(complaint, "rules are limited to %d characters",
                             BINE_MAX_RULES_LENGTH);
    }
    int count = 0;
    unsigned seen = 0;
    const char *cursor = text;
    for (char separator = '/'; '\0' != separator; separator = *cursor++) {
        bool is_new_rule = '/' == separator;
        if (is_new_rule) {
            seen = 0;
            if (++count > BINE_MAX_RULES) {
                return BINE_COMPLAIN(complaint, "there are more than %d rules", BINE_MAX_RULES);
            }
        }
        cursor += strspn(cursor, BLANKS);
        size_t length = length_without_blanks(cursor);
        bine_complaint_t cause;
        if (!parse_part(cursor, length, collective, &rules->rules[count - 1],
                        is_new_rule ? NULL : &seen, &cause)) {
            return BINE_COMPLAIN(
                complaint, "rule %d, character %td, \"%.*s\": %s", count, cursor - text + 1,
                (int) bine_min_size(length, BINE_MAX_RULE_FIELD_LENGTH), cursor, cause.text);
        }
        cursor += strcspn(cursor, SEPARATORS);
    }
    rules->count = count;
    return true;
}

uint64_t bine_rules_fingerprint(const bine_rules_t *rules)
{
    uint64_t fingerprint = 0;
    for (const bine_user_rule_t *rule = rules->rules; rule < rules->rules + rules->count; ++rule) {
        const uint64_t fields[] = {(uint64_t) rule->algorithm, rule->ranks.least,
                                   rule->ranks.most,           rule->nodes.least,
                                   rule->nodes.most,           rule->bytes.least,
                                   rule->bytes.most,           rule->op,
                                   rule->is_optional,          rule->segment_bytes,
                                   (uint64_t) rule->radix,     rule->bound,
                                   rule->shares_memory};
        for (size_t i = 0; i < sizeof(fields) / sizeof(fields[0]); ++i) {
            fingerprint = bine_fingerprint_add(fingerprint, fields[i]);
        }
    }
    return fingerprint;
}

static bool includes(bine_rule_range_t range, size_t number)
{
    return range.least <= number && number <= range.most;
}

static bool can_serve(const bine_user_rule_t *rule, const bine_call_t *call)
{
    const bine_algorithm_t *algorithm = bine_algorithm_by_number(call->collective, rule->algorithm);
    return NULL == algorithm || NULL == bine_constraint_broken(algorithm, call);
}

const bine_user_rule_t *bine_rules_match(const bine_rules_t *rules, const bine_call_t *call)
{
    int nodes = bine_call_clusters(call, BINE_NODE);
    bine_rule_op_t op = call->commutative ? BINE_COMMUTATIVE_OP : BINE_NONCOMMUTATIVE_OP;
    for (const bine_user_rule_t *rule = rules->rules; rule < rules->rules + rules->count; ++rule) {
        if (includes(rule->ranks, (size_t) call->size) && includes(rule->nodes, (size_t) nodes)
            && includes(rule->bytes, bine_call_bytes(call))
            && (BINE_ANY_OP == rule->op || op == rule->op)
            && (!rule->is_optional || can_serve(rule, call))) {
            return rule;
        }
    }
    return NULL;
}
