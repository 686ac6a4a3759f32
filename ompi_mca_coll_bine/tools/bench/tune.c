/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/tune.h"

#include "core/site/replace.h"
#include "tools/bench/allocation.h"
#include "tools/bench/heat.h"
#include "tools/bench/job.h"
#include "tools/bench/rule.h"
#include "tools/bench/search.h"
#include "tools/bench/sides.h"
#include "tools/bench/tune_mix.h"
#include "tools/host.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Calls up to this long all cost the same. */
#define SHORTEST_BYTES 16

/* The last size that belongs to a finding: halfway to the next by ratio, or else twice its own. */
static size_t upper_end(const bench_findings_t *findings, size_t index)
{
    size_t bytes = findings->at[index].bytes;
    return index + 1 == findings->count
               ? 2 * bytes
               : (size_t) sqrt((double) bytes * (double) findings->at[index + 1].bytes);
}

static size_t lower_end(const bench_findings_t *findings, size_t index)
{
    if (index > 0) {
        return upper_end(findings, index - 1) + 1;
    }
    size_t bytes = findings->at[0].bytes;
    return bytes <= bench_workload_bytes(findings->function.collective, &findings->variant,
                                         SHORTEST_BYTES)
               ? 0
               : bytes / 2;
}

/* One rule for each run of sizes with the same winner. */
static void write_rules(FILE *file, const bench_findings_t *findings)
{
    const char *name = bine_collective_name(findings->function.collective);
    bool has_rule = false;
    for (size_t first = 0, end = 0; first < findings->count; first = end) {
        const bench_candidate_t *winner = &findings->at[first].winner;
        while (end < findings->count && bench_candidate_equals(winner, &findings->at[end].winner)) {
            ++end;
        }
        bool wins_everywhere = end - first == findings->count && findings->is_complete;
        if (bench_candidate_equals(winner, &bench_auto)
            || (bine_collective_has_edges(findings->function.collective) && !wins_everywhere)) {
            continue;
        }
        if (has_rule) {
            fputc('/', file);
        } else {
            fputs(bine_setting_line(BINE_TOOL_SYNTAX, name, "_rules").text, file);
        }
        fputs(bench_rule(findings->function.collective, &findings->variant, winner,
                         lower_end(findings, first), upper_end(findings, end - 1))
                  .text,
              file);
        has_rule = true;
    }
    if (has_rule) {
        fputc('\n', file);
    } else {
        fprintf(file, "# %s: left to auto\n", name);
    }
}

static FILE *open_text(char **text, size_t *length)
{
    FILE *file = open_memstream(text, length);
    if (NULL == file) {
        bench_out_of_memory();
    }
    return file;
}

static void close_text(FILE *file)
{
    if (0 != fclose(file)) {
        bench_out_of_memory();
    }
}

static size_t line_bytes(const bench_findings_t *findings)
{
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_text(&text, &length);
    write_rules(file, findings);
    close_text(file);
    free(text);
    return length;
}

/* Leaves the sizes with the least gain to `auto`, until the rules fit a line. Returns how many. */
static int shorten(bench_findings_t *findings)
{
    int dropped = 0;
    for (; line_bytes(findings) > BINE_LONGEST_LINE_BYTES; ++dropped) {
        bench_finding_t *least = findings->at;
        for (bench_finding_t *at = findings->at; at < findings->at + findings->count; ++at) {
            least = least->speedup <= 1 || (at->speedup > 1 && at->speedup < least->speedup)
                        ? at
                        : least;
        }
        least->winner = bench_auto;
        least->speedup = 1;
    }
    return dropped;
}

static void print_findings(const bench_findings_t *findings, int dropped)
{
    const char *name = bench_function_name(findings->function);
    for (const bench_finding_t *at = findings->at; at < findings->at + findings->count; ++at) {
        printf("%-25s %9s %12.2f  %-32s %9.2f\n", name, bench_size_text(at->bytes).text,
               at->auto_seconds * 1e6, bench_candidate_label(&at->winner).text, at->speedup);
    }
    if (0 != dropped) {
        printf("%-25s the %d least gains are left to auto, so that the rules fit a line\n", name,
               dropped);
    }
    if (!findings->is_complete) {
        printf("%-25s out of time for %s; raise --budget\n", name,
               0 == findings->count ? "any size" : "the larger sizes");
    }
    fflush(stdout);
}

void bench_tune_set_rules_aside(const char *path)
{
    /* Open MPI 4.1's mpirun takes a program's "--tune FILE" for its own, and sets this variable. */
    static const char tune_files[] = "OMPI_MCA_mca_base_envar_file_prefix";
    const char *taken = getenv(tune_files);
    if (NULL != taken && 0 == strcmp(taken, path)) {
        unsetenv(tune_files);
    }
    /* A rule must beat the first choice, and not whatever `auto` happens to be trying. */
    setenv(bine_setting_variable(BINE_TOOL_SYNTAX, "adapt", "").text, "0", 1);
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        const char *name = bine_collective_name((bine_collective_t) i);
        setenv(bine_setting_variable(BINE_TOOL_SYNTAX, name, "_rules").text, "", 1);
    }
}

/* A site's override file outranks the environment, so rules may still be in force. */
static bool has_no_rules(const bench_options_t *options)
{
    for (int i = 0; i < options->function_count; ++i) {
        const char *name = bine_collective_name(options->functions[i].collective);
        char *rules = bench_sides_read_text(name, "_rules");
        bool has_rules = '\0' != *rules && 0 != strcmp(rules, "auto");
        free(rules);
        if (bench_any(has_rules)) {
            return bench_complain(
                "cannot tune while openmpi-mca-params-override.conf sets coll_bine_%s_rules", name);
        }
    }
    return true;
}

static bool search_all(const bench_options_t *options, FILE *file)
{
    bench_findings_t *findings = bench_resize(NULL, 1, sizeof(*findings));
    double deadline = bench_shared_now() + options->tune_seconds;
    size_t measured = 0;
    bool going = true;
    for (int i = 0; i < options->function_count && going; ++i) {
        double seconds = (deadline - bench_shared_now()) / (options->function_count - i);
        going = bench_search(options, options->functions[i], seconds, findings);
        measured += findings->count;
        int dropped = shorten(findings);
        write_rules(file, findings);
        if (going && 0 == bench_rank()) {
            print_findings(findings, dropped);
        }
    }
    free(findings);
    return going && (measured > 0 || bench_complain("--budget was too short for any size"));
}

/* If `text` is NULL, this only checks that the file can be replaced. */
static bool replace_file(const char *path, const char *text)
{
    bine_complaint_t cause;
    return (NULL == text ? bine_can_replace(path, &cause) : bine_replace(path, text, &cause))
           || bench_complain("cannot write %s: %s", path, cause.text);
}

bool bench_tune(const bench_options_t *options, const bench_mix_t *mix)
{
    const char *path = options->tune_path;
    bool is_first = 0 == bench_rank();
    if (!has_no_rules(options) || bench_any(is_first && !replace_file(path, NULL))) {
        return false;
    }
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_text(&text, &length);
    char title[128];
    int nodes = bench_allocation_nodes();
    snprintf(title, sizeof(title), "bine-bench " BINE_VERSION ": rules for %d ranks on %d node%s",
             bench_ranks(), nodes, 1 == nodes ? "" : "s");
    fprintf(file, "# %s, for " BINE_USE_OF_RULES("FILE") ".\n", title);
    if (is_first) {
        printf("%s\n\n%-25s %9s %12s  %-32s %9s\n", title, "collective", "bytes", "auto (us)",
               "winner", "over auto");
    }

    bool succeeded = NULL == mix ? search_all(options, file) : bench_tune_mix(options, mix, file);
    close_text(file);
    succeeded = succeeded && !bench_any(is_first && !replace_file(path, text));
    if (succeeded && is_first
        && NULL == strstr(text, bine_setting_name(BINE_TOOL_SYNTAX, "", "").text)) {
        printf("\nNothing beat auto, so there is no rule to use. Wrote %s, with only comments.\n",
               path);
    } else if (succeeded && is_first) {
        printf("\nWrote %s. Use it with: " BINE_USE_OF_RULES("%s") " ...\n", path, path);
    }
    free(text);
    return succeeded;
}
