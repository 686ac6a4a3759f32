/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Counts the traffic of each job in a CSV file. Only the column "groups" is required:
 *
 *   job,nodes,groups
 *   a,32,16+16
 */

#include "tools/cli/allocations.h"

#include "core/select/constraints.h"
#include "tools/analysis/bounds.h"
#include "tools/cli/csv.h"
#include "tools/cli/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GROUPS "groups"
#define NODES "nodes"
#define RESULT "global_traffic"

/* Job i is row i + 1 of the table. */
typedef struct job_t {
    bine_job_layout_t layout;
    /* Bytes between groups per byte of the vector. Traffic is NAN if the algorithm cannot run. */
    double traffic;
    double bound;
    double baseline;
} job_t;

typedef struct jobs_t {
    bine_csv_t csv;
    job_t *list;
    size_t count;
} jobs_t;

/* The column "nodes" is optional, but if it disagrees with the groups, the row is damaged. */
static bool check_nodes(const bine_csv_t *csv, size_t row, int nodes, bine_complaint_t *complaint)
{
    size_t column = bine_csv_column(csv, NODES, 0);
    const char *text = column < csv->width ? bine_csv_field(csv, row, column) : "";
    char *end;
    long stated = strtol(text, &end, 10);
    return end == text || '\0' != end[strspn(end, " \t")] || stated == nodes
           || BINE_COMPLAIN(complaint, "the groups add up to %d nodes, but \"" NODES "\" says %s",
                            nodes, text);
}

static bool read_job(const bine_csv_t *csv, size_t row, bine_node_shape_t node, int root,
                     job_t *job, bine_complaint_t *complaint)
{
    complaint->line = csv->rows[row].line;
    const char *groups = bine_csv_field(csv, row, bine_csv_column(csv, GROUPS, 0));
    bine_complaint_t cause;
    if (!bine_layout_of_groups(groups, node, BINE_MAX_TRAFFIC_RANKS, &job->layout, &cause)) {
        return BINE_COMPLAIN(complaint, "column \"" GROUPS "\" (sizes such as 3+5+6+2): %s",
                             cause.text);
    }
    if (root >= job->layout.size) {
        return BINE_COMPLAIN(complaint, "the job has %d ranks, so %d cannot be its root",
                             job->layout.size, root);
    }
    return check_nodes(csv, row, job->layout.size / node.ranks, complaint);
}

static bool read_jobs(const char *path, bine_node_shape_t node, int root, jobs_t *jobs,
                      bine_complaint_t *complaint)
{
    bine_csv_t *csv = &jobs->csv;
    if (!bine_csv_read(path, GROUPS, csv, complaint)) {
        return false;
    }
    complaint->line = csv->rows->line;
    if (bine_csv_column(csv, GROUPS, bine_csv_column(csv, GROUPS, 0) + 1) < csv->width) {
        return BINE_COMPLAIN(complaint, "two columns are named \"" GROUPS "\"");
    }
    if (csv->row_count < 2) {
        return BINE_COMPLAIN(complaint, "no jobs follow the header");
    }
    jobs->list = calloc(csv->row_count - 1, sizeof(job_t));
    if (NULL == jobs->list) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    for (size_t row = 1; row < csv->row_count; ++row) {
        if (!read_job(csv, row, node, root, &jobs->list[jobs->count++], complaint)) {
            return false;
        }
    }
    return true;
}

static void free_jobs(jobs_t *jobs)
{
    for (size_t i = 0; i < jobs->count; ++i) {
        bine_network_free(&jobs->list[i].layout.network);
    }
    free(jobs->list);
    bine_csv_free(&jobs->csv);
}

/* Counts every job's traffic, and warns if an algorithm that the user named cannot serve some. */
static bool count_jobs(const bine_question_t *question, const bine_algorithm_t *algorithm,
                       jobs_t *jobs)
{
    size_t unserved = 0;
    const char *reason = "";
    for (job_t *job = jobs->list; job < jobs->list + jobs->count; ++job) {
        bine_call_t call = bine_question_call(question, &job->layout);
        bine_traffic_t traffic = {.between[BINE_GROUP].bytes = NAN};
        const bine_algorithm_t *chosen = bine_argument_decide(algorithm, &call).algorithm;
        const bine_constraint_t *broken = bine_constraint_broken(chosen, &call);
        if (NULL != broken) {
            ++unserved;
            reason = broken->reason;
        } else if (!bine_traffic_count(&call, chosen->build, &traffic)) {
            return false;
        }
        job->traffic = traffic.between[BINE_GROUP].bytes / (double) bine_call_bytes(&call);
        job->bound = bine_bound_between(&call, BINE_GROUP) / (double) bine_call_bytes(&call);
    }

    bool is_named = algorithm == question->algorithm || algorithm == question->baseline;
    if (is_named && unserved == jobs->count) {
        bine_usage_error("%s cannot serve any of the jobs: %s", algorithm->name, reason);
    }
    if (is_named && 0 != unserved) {
        fprintf(stderr, "bine: warning: %s cannot serve %zu of the jobs: %s\n", algorithm->name,
                unserved, reason);
    }
    return true;
}

static bool print_rows(const bine_question_t *question, jobs_t *jobs)
{
    if (!count_jobs(question, question->algorithm, jobs)) {
        return false;
    }
    size_t column = bine_csv_column(&jobs->csv, RESULT, 0);
    bine_csv_print_row(&jobs->csv, 0, column, RESULT);
    for (size_t i = 0; i < jobs->count; ++i) {
        char text[BINE_FIGURE_CAPACITY] = "";
        if (!isnan(jobs->list[i].traffic)) {
            snprintf(text, sizeof(text), "%.6f", jobs->list[i].traffic);
        }
        bine_csv_print_row(&jobs->csv, i + 1, column, text);
    }
    return true;
}

/* The ratio to the bound is first because it is fair to algorithms that serve only some jobs. */
static void add_summary(bine_ranking_t *ranking, const bine_algorithm_t *algorithm,
                        const jobs_t *jobs)
{
    double served = 0;
    double traffic = 0;
    double bound = 0;
    double compared = 0;
    double saving = 0;
    for (const job_t *job = jobs->list; job < jobs->list + jobs->count; ++job) {
        if (!isnan(job->traffic)) {
            ++served;
            traffic += job->traffic;
            bound += job->bound;
            compared += job->baseline > 0;
            saving += job->baseline > 0 ? 100 * (1 - job->traffic / job->baseline) : 0;
        }
    }
    if (served > 0) {
        ranking->rows[ranking->count++] =
            (bine_ranked_t){algorithm,
                            {bound > 0 ? traffic / bound : NAN, traffic / served, bound / served,
                             served, compared > 0 ? saving / compared : NAN}};
    }
}

static bool print_summary(const bine_question_t *question, jobs_t *jobs)
{
    const bine_column_t columns[] = {
        {"times_bound", BINE_AS_RATIO},
        {"mean_traffic", BINE_AS_RATIO},
        {"mean_bound", BINE_AS_RATIO},
        {"jobs_served", BINE_AS_COUNT},
        {NULL == question->baseline ? NULL : "mean_saving_percent", BINE_AS_RATIO},
        {0}};
    if (NULL != question->baseline && !count_jobs(question, question->baseline, jobs)) {
        return false;
    }
    for (job_t *job = jobs->list; job < jobs->list + jobs->count; ++job) {
        job->baseline = job->traffic;
    }
    bine_ranking_t ranking = {.columns = columns};
    for (const bine_algorithm_t *algorithm = bine_question_next(question, NULL); NULL != algorithm;
         algorithm = bine_question_next(question, algorithm)) {
        if (!count_jobs(question, algorithm, jobs)) {
            return false;
        }
        add_summary(&ranking, algorithm, jobs);
    }
    printf("%s: jobs %zu, in bytes between groups per byte of the vector\n",
           bine_collective_name(question->collective), jobs->count);
    bine_ranking_print(&ranking, false);
    return true;
}

bool bine_allocations_answer(const bine_question_t *question, const char *path,
                             bine_node_shape_t node)
{
    if (BINE_BARRIER == question->collective) {
        bine_usage_error("--allocations counts per byte of the vector, and barrier has none");
    }
    if (question->as_csv && NULL == question->algorithm) {
        bine_usage_error("--allocations with --csv needs an algorithm");
    }
    if (question->as_csv && NULL != question->baseline) {
        bine_usage_error("--baseline is for the summary, not for --csv");
    }
    jobs_t jobs = {0};
    bine_complaint_t complaint = {0};
    if (!read_jobs(path, node, question->root, &jobs, &complaint)) {
        bine_complaint_locate(&complaint, path);
        bine_usage_error("%s", complaint.text);
    }
    bool answered = (question->as_csv ? print_rows : print_summary)(question, &jobs);
    free_jobs(&jobs);
    return answered;
}
