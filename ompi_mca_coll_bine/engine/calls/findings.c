/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/calls/findings.h"

#include "core/compose/model.h"
#include "core/site/replace.h"
#include "engine/lock.h"
#include "engine/settings.h"

#include <stdlib.h>
#include <string.h>

typedef struct noted_t {
    bine_collective_t collective;
    bool keeps_order;
    bool is_default;
    double gain;
    const char *first_choice;
    char calls[128];  /* the conditions of a rule */
    char winner[128]; /* the rule's algorithm and its options */
    struct noted_t *next;
} noted_t;

static bine_lock_t lock = BINE_UNLOCKED;
static noted_t *findings; /* by falling gain */
static bine_output_path_t path;
/* copies, since Open MPI frees its strings early */
static char *rules_in_force[BINE_COLLECTIVE_COUNT];

void bine_findings_open(void)
{
    const char *name = bine_settings.save_rules;
    path = bine_output_path(0 == bine_host_process_rank() ? name : NULL);
    bine_complaint_t cause;
    if ('\0' != path.text[0] && !bine_can_replace(path.text, &cause)) {
        bine_note_mistake("rules-not-saved", path.text, cause.text);
    }
    for (int i = 0; '\0' != path.text[0] && i < BINE_COLLECTIVE_COUNT; ++i) {
        const bine_collective_settings_t *choice = &bine_settings.collectives[i];
        if (0 != choice->rules->count && NULL == (rules_in_force[i] = strdup(choice->rules_text))) {
            bine_note_mistake("rules-not-saved", path.text, "out of memory");
        }
    }
}

/* Appends to the array `text`. */
#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

static noted_t in_words(const bine_finding_t *finding)
{
    const bine_call_t *call = &finding->call;
    const bine_candidate_t *winner = &finding->winner;
    const bine_candidate_t first = {0};
    noted_t noted = {.collective = call->collective,
                     .keeps_order = finding->keeps_order,
                     .is_default = bine_candidate_is_default(winner),
                     .gain = finding->gain,
                     .first_choice = bine_candidate_decide(call, &first).algorithm->name};
    int nodes = bine_call_clusters(call, BINE_NODE);
    APPEND(noted.calls, "ranks=%d:nodes=%d", call->size, nodes);
    if (BINE_BARRIER != call->collective && !bine_collective_has_edges(call->collective)) {
        APPEND(noted.calls, ":bytes=%zu-%zu", finding->least_bytes, finding->most_bytes);
    }
    if (bine_collective_reduces(call->collective)) {
        APPEND(noted.calls, ":op=%scommutative", call->commutative ? "" : "non");
    }
    bool is_auto = BINE_AUTO == winner->algorithm;
    APPEND(noted.winner, "%s%s",
           is_auto ? "auto" : bine_candidate_decide(call, winner).algorithm->name,
           !is_auto && nodes < call->size ? ":shared" : "");
    if (0 != winner->radix) {
        APPEND(noted.winner, ":radix=%d", winner->radix);
    }
    if (BINE_AS_MODELLED != winner->bound) {
        APPEND(noted.winner, ":bound=%s", bine_bound_name(winner->bound));
    }
    if (0 != winner->segment_bytes) {
        APPEND(noted.winner, ":segment=%zuk", winner->segment_bytes / 1024);
    }
    return noted;
}

void bine_findings_note(const bine_finding_t *finding)
{
    noted_t latest = in_words(finding);
    bine_lock(&lock);
    noted_t **link = &findings;
    while (NULL != *link
           && ((*link)->collective != latest.collective
               || (*link)->keeps_order != latest.keeps_order
               || 0 != strcmp((*link)->calls, latest.calls))) {
        link = &(*link)->next;
    }
    noted_t *noted = NULL == *link ? malloc(sizeof(*noted)) : *link;
    *link = NULL == *link ? NULL : (*link)->next;
    for (link = &findings; NULL != *link && (*link)->gain >= latest.gain;) {
        link = &(*link)->next;
    }
    if (NULL != noted) {
        latest.next = *link;
        *(*link = noted) = latest;
    }
    bine_unlock(&lock);
}

void bine_findings_report(FILE *stream)
{
    for (const noted_t *noted = findings; NULL != noted; noted = noted->next) {
        fprintf(stream, "[bine learnt] %s%s of %s: ", noted->keeps_order ? "inexact " : "",
                bine_collective_name(noted->collective), noted->calls);
        if (noted->is_default) {
            fprintf(stream, "nothing beat %s\n", noted->first_choice);
        } else {
            fprintf(stream, "%s was %.0f%% faster than %s\n", noted->winner,
                    100 * (noted->gain - 1), noted->first_choice);
        }
    }
}

/* The rules in force come first, so a run that uses a saved file keeps them when it saves. */
static void print_rules(FILE *file, bine_collective_t collective)
{
    const char *name = bine_collective_name(collective);
    int rules = bine_settings.collectives[collective].rules->count;
    bine_setting_name_t start = bine_setting_line(BINE_HOST_SYNTAX, name, "_rules");
    int length = 0 == rules ? 0 : fprintf(file, "%s%s", start.text, rules_in_force[collective]);
    int left_out = 0;
    for (const noted_t *noted = findings; NULL != noted; noted = noted->next) {
        if (noted->collective != collective || noted->is_default) {
            continue;
        }
        size_t needed = strlen(noted->winner) + strlen(noted->calls) + sizeof("/:\n");
        if ((size_t) length + needed > BINE_LONGEST_LINE_BYTES || rules >= BINE_MAX_RULES) {
            ++left_out;
            continue;
        }
        length += fprintf(file, "%s", 0 == rules++ ? start.text : "/");
        length += fprintf(file, "%s:%s", noted->winner, noted->calls);
    }
    fputs(0 == rules ? "" : "\n", file);
    if (0 != left_out) {
        fprintf(file, "# %s: the %d least gains are left out, so that the rules fit a line\n", name,
                left_out);
    }
}

static void save(void)
{
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    if (NULL != file) {
        fputs("# What coll/bine " BINE_VERSION
              " has learnt in a run. Use it with mpirun --tune FILE.\n",
              file);
        for (bine_collective_t collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
            print_rules(file, collective);
        }
    }
    bine_complaint_t cause = {.text = "out of memory"};
    if (NULL == file || 0 != fclose(file) || !bine_replace(path.text, text, &cause)) {
        bine_show_help("rules-not-saved", path.text, cause.text);
        fputs(NULL == text ? "" : text, stderr);
    }
    free(text);
}

void bine_findings_close(void)
{
    if ('\0' != path.text[0]) {
        save();
    }
    path.text[0] = '\0';
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        free(rules_in_force[i]);
        rules_in_force[i] = NULL;
    }
    while (NULL != findings) {
        noted_t *next = findings->next;
        free(findings);
        findings = next;
    }
}
