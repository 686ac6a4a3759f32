/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine traffic`: what algorithms put on the network. */

#include "tools/analysis/bounds.h"
#include "core/select/constraints.h"
#include "tools/cli/allocations.h"
#include "tools/cli/commands.h"
#include "tools/cli/ranking.h"

#include <math.h>
#include <stdlib.h>

/* 1 GiB is long for every algorithm, and makes a figure in GiB a multiple of the vector. */
#define DEFAULT_BYTES ((size_t) 1 << 30)

#define MOST_RANKED_RANKS 65536

static const bine_column_t group_columns[] = {{"between_groups", BINE_AS_BYTES},
                                              {"times_bound", BINE_AS_RATIO},
                                              {"busiest_uplink", BINE_AS_BYTES},
                                              {"between_nodes", BINE_AS_BYTES},
                                              {"busiest_rank", BINE_AS_BYTES},
                                              {"rounds", BINE_AS_COUNT},
                                              {0}};

static const bine_column_t level_columns[] = {{"between", BINE_AS_LEVEL},
                                              {"clusters", BINE_AS_COUNT},
                                              {"bytes_between", BINE_AS_BYTES},
                                              {"times_bound", BINE_AS_RATIO},
                                              {"messages", BINE_AS_COUNT},
                                              {"busiest_uplink", BINE_AS_BYTES},
                                              {0}};

static const bine_column_t torus_columns[] = {
    {"busiest_link", BINE_AS_BYTES}, {"times_bound", BINE_AS_RATIO},
    {"on_all_links", BINE_AS_BYTES}, {"busiest_rank", BINE_AS_BYTES},
    {"rounds", BINE_AS_COUNT},       {0}};

static double lower_bound(const bine_call_t *call)
{
    return NULL == call->grid ? bine_bound_between(call, BINE_GROUP)
                              : bine_bound_on_busiest_link(call);
}

static bine_ranked_t row_of(const bine_algorithm_t *algorithm, const bine_call_t *call,
                            const bine_traffic_t *traffic)
{
    double bound = lower_bound(call);
    double bounded =
        NULL == call->grid ? traffic->between[BINE_GROUP].bytes : traffic->busiest_link;
    double ratio = bound > 0 ? bounded / bound : NAN;
    if (NULL == call->grid) {
        return (bine_ranked_t){algorithm,
                               {bounded, ratio, traffic->between[BINE_GROUP].busiest_uplink,
                                traffic->between[BINE_NODE].bytes, traffic->busiest_rank,
                                traffic->rounds}};
    }
    return (bine_ranked_t){
        algorithm, {bounded, ratio, traffic->on_links, traffic->busiest_rank, traffic->rounds}};
}

static void print_title(const bine_call_t *call)
{
    char text[BINE_FIGURE_CAPACITY];
    printf("%s: %s, ranks %d", bine_collective_name(call->collective),
           bine_format_bytes((double) bine_call_bytes(call), text), call->size);
    if (bine_collective_has_root(call->collective)) {
        printf(", root %d", call->root);
    }
    if (NULL == call->grid) {
        printf(", nodes %d, groups %d\n", bine_call_clusters(call, BINE_NODE),
               bine_call_clusters(call, BINE_GROUP));
    } else {
        bine_network_print(call, ", ", stdout);
    }
    printf("lower bound: %s %s\n", bine_format_bytes(lower_bound(call), text),
           NULL == call->grid ? "between groups" : "on the busiest link");
}

static void add_levels(bine_ranking_t *ranking, const bine_algorithm_t *algorithm,
                       const bine_call_t *call, const bine_traffic_t *traffic)
{
    for (int level = BINE_LEVELS - 1; level >= 0; --level) {
        if (bine_level_is_shown(call->topology, level) && bine_call_clusters(call, level) > 1) {
            double bytes = traffic->between[level].bytes;
            double bound = bine_bound_between(call, level);
            ranking->rows[ranking->count++] = (bine_ranked_t){
                algorithm,
                {-level, bine_call_clusters(call, level), bytes, bound > 0 ? bytes / bound : NAN,
                 traffic->between[level].messages, traffic->between[level].busiest_uplink}};
        }
    }
}

static bool answer(const bine_question_t *question, const bine_job_layout_t *layout, bool by_level)
{
    static bine_ranking_t ranking;
    const bine_call_t asked = bine_question_call(question, layout);
    ranking.columns = by_level ? level_columns : NULL == asked.grid ? group_columns : torus_columns;
    bine_decision_t decision = {0};
    for (const bine_algorithm_t *wanted = bine_question_next(question, NULL); NULL != wanted;
         wanted = bine_question_next(question, wanted)) {
        bine_call_t call = asked;
        decision = bine_argument_decide(wanted, &call);
        const bine_algorithm_t *algorithm = decision.algorithm;
        const bine_constraint_t *broken = bine_constraint_broken(algorithm, &call);
        if (NULL != broken && NULL != question->algorithm) {
            bine_refuse_call(algorithm, broken);
        }
        if (NULL != broken) {
            continue;
        }
        bine_traffic_t traffic;
        if (!(by_level ? bine_traffic_count_messages : bine_traffic_count)(&call, algorithm->build,
                                                                           &traffic)) {
            return false;
        }
        if (by_level) {
            add_levels(&ranking, algorithm, &call, &traffic);
        } else {
            ranking.rows[ranking.count++] = row_of(algorithm, &call, &traffic);
        }
    }
    if (0 == ranking.count) {
        bine_usage_error(by_level ? "the layout has no level with several clusters"
                                  : "no algorithm serves this call");
    }
    if (!question->as_csv) {
        print_title(&asked);
        if (&bine_auto == question->algorithm) {
            bine_print_decision(&decision);
        }
        putchar('\n');
    }
    bine_ranking_print(&ranking, question->as_csv);
    return true;
}

static bine_question_t read_question(const bine_command_line_t *arguments, int size)
{
    bine_collective_t collective = bine_argument_collective(arguments->words[0]);
    bine_question_t question = {
        .collective = collective,
        .bytes = bine_argument_bytes(arguments, 1, BINE_MAX_TRAFFIC_BYTES, DEFAULT_BYTES),
        .root = bine_argument_root(arguments, collective, size),
        .as_csv = NULL != arguments->options[BINE_OPTION_CSV]};
    if (NULL != arguments->words[1]) {
        question.algorithm = bine_argument_algorithm_or_auto(collective, arguments->words[1]);
    }
    if (NULL != arguments->options[BINE_OPTION_BASELINE]) {
        question.baseline =
            bine_argument_algorithm_or_auto(collective, arguments->options[BINE_OPTION_BASELINE]);
    }
    question.radix = bine_argument_radix(arguments, question.algorithm);
    return question;
}

static int run_traffic(const bine_command_line_t *arguments)
{
    if (NULL == arguments->words[0]) {
        bine_usage_error("usage: bine %s", bine_traffic_command.synopsis);
    }
    const char *path = arguments->options[BINE_OPTION_ALLOCATIONS];
    bine_job_layout_t layout = bine_layout_read(arguments, BINE_MAX_TRAFFIC_RANKS);
    bine_question_t question =
        read_question(arguments, 0 == layout.size ? BINE_MAX_TRAFFIC_RANKS : layout.size);
    if (0 == layout.size && NULL == path) {
        bine_usage_error("traffic needs --groups, --hosts, --node, --torus or --allocations");
    }

    bool by_level = NULL != arguments->options[BINE_OPTION_BY_LEVEL];
    if (by_level && NULL == layout.network.topology) {
        bine_usage_error("--by-level needs --groups, --hosts or --node");
    }
    bine_argument_needs(arguments, BINE_OPTION_BASELINE, BINE_BIT(BINE_OPTION_ALLOCATIONS),
                        "--allocations");
    if (layout.size > MOST_RANKED_RANKS && NULL == question.algorithm) {
        bine_usage_error("above %d ranks, name an algorithm: some would take hours",
                         MOST_RANKED_RANKS);
    }
    bool answered =
        NULL == path ? answer(&question, &layout, by_level)
                     : bine_allocations_answer(&question, path,
                                               bine_layout_node(arguments, BINE_MAX_TRAFFIC_RANKS));
    bine_network_free(&layout.network);
    if (!answered) {
        fputs("bine: out of memory\n", stderr);
    }
    return answered ? EXIT_SUCCESS : EXIT_FAILURE;
}

const bine_command_t bine_traffic_command = {
    .name = "traffic",
    .synopsis = "traffic COLLECTIVE [ALGORITHM] LAYOUT [OPTIONS]",
    .summary = "Count the bytes between network groups, or on the links of a torus",
    .help = "Without an algorithm it ranks all that can serve the call; 'auto' says what bine\n"
            "would choose, and why. At most 131072 ranks.\n\n"
            "  --bytes N   the size of the whole vector, up to 1TiB; default: 1GiB\n"
            "  --root R    default: 0\n"
            "  --radix K   for algorithms with the tag 'radix'; default: 4\n"
            "  --by-level  bytes and messages at every level, from caches to the largest groups\n"
            "  --csv       CSV, in whole bytes\n\n" BINE_LAYOUT_HELP "Instead of a layout:\n"
            "  --allocations FILE [--baseline ALGORITHM] [NODE]\n"
            "        a CSV file of jobs with a column 'groups'. --csv prints its rows with\n"
            "        'global_traffic': bytes between groups per byte of the vector\n",
    .max_words = 2,
    .options = BINE_LAYOUT_OPTIONS | BINE_BIT(BINE_OPTION_ALLOCATIONS) | BINE_BIT(BINE_OPTION_BYTES)
               | BINE_BIT(BINE_OPTION_CSV) | BINE_BIT(BINE_OPTION_ROOT)
               | BINE_BIT(BINE_OPTION_RADIX) | BINE_BIT(BINE_OPTION_BASELINE)
               | BINE_BIT(BINE_OPTION_BY_LEVEL),
    .run = run_traffic,
};
