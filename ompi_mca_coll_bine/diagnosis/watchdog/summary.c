/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/watchdog/summary.h"

#include "diagnosis/symbols.h"

#include <inttypes.h>
#include <string.h>

/* Communicators of one name, such as the rows of a grid, count as one. */
static bool are_alike(const bine_activity_t *a, const bine_activity_t *b)
{
    /* In a collective, the stack may show whichever MPI function is making progress for it. */
    return bine_callers_equal(&a->caller, &b->caller)
           && (0 != a->awaited.function || 0 == strcmp(a->caller.function, b->caller.function))
           && a->awaited.function == b->awaited.function && a->awaited.call == b->awaited.call
           && 0 == strcmp(a->comm_name.text, b->comm_name.text) && a->last_call == b->last_call;
}

void bine_activities_add(bine_activities_t *all, const bine_activity_t *activity)
{
    bine_activity_t *same = all->at;
    while (same < all->at + all->count && !are_alike(same, activity)) {
        ++same;
    }
    if (same < all->at + all->count) {
        bine_ranks_merge(&same->ranks, &activity->ranks);
    } else if (all->count < BINE_MOST_ACTIVITIES) {
        all->at[all->count++] = *activity;
    } else {
        bine_ranks_merge(&all->rest, &activity->ranks);
    }
}

static void merge_activities(bine_activities_t *all, const bine_activities_t *other)
{
    for (int i = 0; i < other->count; ++i) {
        bine_activities_add(all, &other->at[i]);
    }
    bine_ranks_merge(&all->rest, &other->rest);
}

void bine_summary_merge(bine_summary_t *summary, const bine_summary_t *other)
{
    bine_ranks_merge(&summary->waiting, &other->waiting);
    bine_ranks_merge(&summary->finished, &other->finished);
    bine_ranks_merge(&summary->silent, &other->silent);
    merge_activities(&summary->absent, &other->absent);
    merge_activities(&summary->outsiders, &other->outsiders);
    bine_ranks_merge(&summary->silent_outsiders, &other->silent_outsiders);
    summary->rival = other->rival < summary->rival ? other->rival : summary->rival;
    if (0 == summary->obligation.identity) {
        summary->obligation = other->obligation;
    }
}

void bine_subject_print(FILE *stream, const bine_subject_t *subject, const bine_name_t *comm_name)
{
    if (0 == subject->call) {
        fputs("a call", stream);
    } else {
        fprintf(stream, "call %" PRIu64, subject->call);
    }
    fprintf(stream, " on \"%s\", %s", comm_name->text, bine_function_name(subject->function).text);
}

static void print_line(FILE *stream, const char *label, const bine_ranks_t *ranks,
                       bine_host_comm_t *world, const char *text)
{
    if (0 != ranks->count) {
        fprintf(stream, "\n  %-13s", label);
        bine_ranks_print(stream, ranks, world);
        fputs(text, stream);
    }
}

static void print_activity(FILE *stream, const bine_activity_t *activity)
{
    const char *function = activity->caller.function;
    if (BINE_FINALIZE == activity->awaited.function) {
        fputs("in MPI_Finalize", stream);
    } else if (0 != activity->awaited.function) {
        fputs("waiting in ", stream);
        bine_subject_print(stream, &activity->awaited, &activity->comm_name);
    } else {
        fprintf(stream, "in %s", '\0' == function[0] ? "no collective" : function);
    }
    bine_symbols_print(stream, &activity->caller);
    if (0 != activity->last_function) {
        fprintf(stream, "; last made call %" PRIu64 " here, %s", activity->last_call,
                bine_function_name(activity->last_function).text);
    }
}

static void print_activities(FILE *stream, const char *label, const bine_activities_t *all,
                             bine_host_comm_t *world)
{
    for (int i = 0; i < all->count; ++i) {
        print_line(stream, label, &all->at[i].ranks, world, ": ");
        print_activity(stream, &all->at[i]);
    }
    print_line(stream, label, &all->rest, world, ": in yet other MPI calls");
}

void bine_summary_print(FILE *stream, const bine_summary_t *summary, bool may_have_finished,
                        bine_host_comm_t *world)
{
    static const char silence[] = ": no answer, so computing outside MPI, or stopped";
    print_line(stream, "Waiting:", &summary->waiting, NULL, "");
    print_line(stream, "Not arrived:", &summary->silent, world, silence);
    if (0 != summary->silent.count && may_have_finished) {
        fputs("; may also have finished the call", stream);
    }
    print_activities(stream, "Not arrived:", &summary->absent, world);
    if (0 == summary->silent.count + summary->absent.count) {
        fputs(
            "\n  Not arrived: none. The call is slow, or its arguments differ: see coll_bine_check",
            stream);
    }
    print_line(stream, "Finished:", &summary->finished, NULL, "");
    print_line(stream, "Other ranks:", &summary->silent_outsiders, world, silence);
    print_activities(stream, "Other ranks:", &summary->outsiders, world);
}
