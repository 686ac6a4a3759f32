/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * usage: match_rules COLLECTIVE RULES [RANKS,NODES,BYTES]...
 *            prints each call's rule (0 for none), algorithm, segment size and radix
 *        match_rules COLLECTIVE RULES mutate
 *            parses damaged copies of RULES, and prints how many were taken and refused
 */

#include "tools/analysis/dice.h"
#include "core/select/decide.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUTANTS 100000

static bine_rules_t rules;

static void print_decision(bine_collective_t collective, char *shape)
{
    int ranks = (int) strtol(shape, &shape, 10);
    int nodes = (int) strtol(shape + 1, &shape, 10);
    size_t bytes = strtoull(shape + 1, NULL, 10);
    bine_topology_t topology = {.size = ranks, .levels[BINE_NODE].count = nodes};
    bine_call_t call = {.collective = collective,
                        .size = ranks,
                        .count =
                            bytes / (bine_collective_has_blocks(collective) ? (size_t) ranks : 1),
                        .unit_bytes = 1,
                        .commutative = true,
                        .topology = &topology};
    bine_decision_t decision = bine_decide(&call, BINE_AUTO, &rules);
    printf("%d %s %zu %d\n", decision.rule,
           NULL == decision.algorithm ? "fallback" : decision.algorithm->name,
           decision.segment_bytes, decision.radix);
}

static bool is_sound(const bine_user_rule_t *rule, bine_collective_t collective)
{
    return (rule->algorithm <= BINE_FALLBACK
            || NULL != bine_algorithm_by_number(collective, rule->algorithm))
           && rule->ranks.least <= rule->ranks.most && rule->nodes.least <= rule->nodes.most
           && rule->bytes.least <= rule->bytes.most
           && (0 == rule->radix || (rule->radix >= 2 && rule->radix <= BINE_MAX_RADIX));
}

static bool survives_mutants(bine_collective_t collective, const char *text)
{
    static const char characters[] = "/:=- \r0129kx%\xff";
    bine_dice_t dice = {.seed = 1};
    int taken = 0;
    bool sound = true;
    for (int i = 0; i < MUTANTS && sound; ++i) {
        char *mutant = strdup(text);
        for (int change = 0; change <= i % 3; ++change) {
            mutant[bine_roll(&dice, (int) strlen(text))] =
                characters[bine_roll(&dice, (int) sizeof(characters))];
        }
        bine_complaint_t complaint;
        if (bine_rules_parse(mutant, collective, &rules, &complaint)) {
            ++taken;
        } else {
            sound = 0 == rules.count && NULL != strstr(complaint.text, ", character ");
        }
        for (int rule = 0; rule < rules.count; ++rule) {
            sound &= is_sound(&rules.rules[rule], collective);
        }
        if (!sound) {
            fprintf(stderr, "mishandled: %s\n", mutant);
        }
        free(mutant);
    }
    printf("%d %d\n", taken, MUTANTS - taken);
    return sound;
}

int main(int argc, char **argv)
{
    bine_collective_t collective;
    bine_complaint_t complaint = {.text = "bad usage"};
    if (argc < 3 || !bine_collective_parse(argv[1], &collective)
        || !bine_rules_parse(argv[2], collective, &rules, &complaint)) {
        fprintf(stderr, "%s\n", complaint.text);
        return EXIT_FAILURE;
    }
    if (4 == argc && 0 == strcmp(argv[3], "mutate")) {
        return survives_mutants(collective, argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    for (int i = 3; i < argc; ++i) {
        print_decision(collective, argv[i]);
    }
    return EXIT_SUCCESS;
}
