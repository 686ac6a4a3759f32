/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Each row gets a search at its own size, and a rule for its octave. Rules cannot tell forms or
 * datatypes apart, so where several rows share a rule, the row with the most time decides.
 */

#include "tools/bench/tune_mix.h"

#include "tools/bench/allocation.h"
#include "tools/bench/heat.h"
#include "tools/bench/job.h"
#include "tools/bench/rule.h"
#include "tools/bench/search.h"
#include "tools/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct line_t {
    char text[BINE_LONGEST_LINE_BYTES]; /* the last byte is the newline's */
    int rule_count;
} line_t;

typedef struct tuning_t {
    const bench_options_t *options;
    line_t lines[BINE_COLLECTIVE_COUNT];
    bench_findings_t findings;
    size_t measured;
} tuning_t;

/* The greatest power of two that the row's calls reach, or 0. */
static size_t octave_of(const bench_mix_row_t *row)
{
    size_t bytes = bench_rule_has_bytes(row->function.collective) ? row->mean_bytes : 0;
    while (0 != (bytes & (bytes - 1))) {
        bytes &= bytes - 1;
    }
    return bytes;
}

static bool share_a_rule(const bench_mix_row_t *a, const bench_mix_row_t *b)
{
    return a->function.collective == b->function.collective && a->ranks == b->ranks
           && octave_of(a) == octave_of(b)
           && (BENCH_NONCOMMUTATIVE == a->variant.op) == (BENCH_NONCOMMUTATIVE == b->variant.op)
           && bench_allocation_team_nodes(a->variant.teams, 0)
                  == bench_allocation_team_nodes(b->variant.teams, 0);
}

/* Why the row gets no search, or NULL. */
static const char *obstacle_of(const bench_mix_t *mix, const bench_mix_row_t *row)
{
    if (!bench_mix_can_run(row)) {
        return row->obstacle;
    }
    for (const bench_mix_row_t *above = mix->rows; above < row; ++above) {
        if (bench_mix_can_run(above) && share_a_rule(above, row)) {
            return "it shares its rule with a row above";
        }
    }
    bench_teams_t teams = row->variant.teams;
    for (int team = 1; team < bench_ranks() / row->ranks; ++team) {
        if (bench_allocation_team_nodes(teams, team) != bench_allocation_team_nodes(teams, 0)) {
            return "communicators of this size span different numbers of nodes here";
        }
    }
    return NULL;
}

static bool add_rule(line_t *line, const bench_mix_row_t *row, const bench_candidate_t *winner)
{
    bine_collective_t collective = row->function.collective;
    size_t least = octave_of(row);
    bench_rule_t rule =
        bench_rule(collective, &row->variant, winner, least, 0 == least ? 0 : 2 * least - 1);
    if (0 == line->rule_count) {
        snprintf(
            line->text, sizeof(line->text), "%s",
            bine_setting_line(BINE_TOOL_SYNTAX, bine_collective_name(collective), "_rules").text);
    }
    size_t used = strlen(line->text);
    if (BINE_MAX_RULES == line->rule_count || used + 1 + strlen(rule.text) >= sizeof(line->text)) {
        return false;
    }
    snprintf(line->text + used, sizeof(line->text) - used, "%s%s",
             0 == line->rule_count++ ? "" : "/", rule.text);
    return true;
}

static void print_row(const bench_mix_row_t *row, const bench_finding_t *finding,
                      const char *obstacle)
{
    if (0 != bench_rank()) {
        return;
    }
    printf("%-25s %9zu ", row->name, row->mean_bytes);
    if (NULL == obstacle) {
        printf("%12.2f  %-32s %9.2f", finding->auto_seconds * 1e6,
               bench_candidate_label(&finding->winner).text, finding->speedup);
    } else {
        printf("not tuned: %s", obstacle);
    }
    printf(row->ranks == bench_ranks() ? "\n" : "  (%d ranks)\n", row->ranks);
    fflush(stdout);
}

static bool tune_row(tuning_t *tuning, const bench_mix_row_t *row, double seconds)
{
    size_t bytes = row->bytes;
    bench_options_t options = *tuning->options;
    options.variant = row->variant;
    options.sizes = (bench_sizes_t){&bytes, 1};
    if (!bench_search(&options, row->function, seconds, &tuning->findings)) {
        return false;
    }
    const bench_finding_t *finding = tuning->findings.at;
    const char *obstacle = NULL;
    tuning->measured += tuning->findings.count;
    if (0 == tuning->findings.count) {
        obstacle = tuning->findings.is_complete ? "it has none of the --algorithms"
                                                : "out of time; raise --budget";
    } else if (!bench_candidate_equals(&finding->winner, &bench_auto)
               && !add_rule(&tuning->lines[row->function.collective], row, &finding->winner)) {
        obstacle = "the collective's line of rules is full";
    }
    print_row(row, finding, obstacle);
    return true;
}

bool bench_tune_mix(const bench_options_t *options, const bench_mix_t *mix, FILE *file)
{
    tuning_t *tuning = memset(bench_resize(NULL, 1, sizeof(*tuning)), 0, sizeof(*tuning));
    tuning->options = options;
    double deadline = bench_shared_now() + options->tune_seconds;
    double weight_left = 0;
    for (size_t i = 0; i < mix->count; ++i) {
        weight_left += mix->rows[i].seconds;
    }
    bool going = true;
    for (size_t i = 0; i < mix->count && going; ++i) {
        const bench_mix_row_t *row = &mix->rows[i];
        const char *obstacle = obstacle_of(mix, row);
        if (NULL != obstacle) {
            print_row(row, NULL, obstacle);
        } else {
            /* Share the budget by the rows' profiled times. Unused time goes to later rows. */
            double share = weight_left > row->seconds ? row->seconds / weight_left : 1;
            going = tune_row(tuning, row, share * (deadline - bench_shared_now()));
        }
        weight_left -= row->seconds;
    }
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        if (0 != tuning->lines[i].rule_count) {
            fprintf(file, "%s\n", tuning->lines[i].text);
        }
    }
    going = going && (tuning->measured > 0 || bench_complain("no row could be tuned"));
    free(tuning);
    return going;
}
