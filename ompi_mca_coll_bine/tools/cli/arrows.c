/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/arrows.h"

#include "core/plan/arithmetic.h"

#include <stdlib.h>
#include <string.h>

static int compare_messages(const void *one, const void *other)
{
    const bine_message_t *a = one;
    const bine_message_t *b = other;
    if (a->from != b->from) {
        return a->from - b->from;
    }
    return (a->send > b->send) - (a->send < b->send);
}

void bine_arrows_sort(bine_schedule_t *schedule, int rank)
{
    size_t kept = 0;
    for (size_t i = 0; i < schedule->message_count; ++i) {
        bine_message_t message = schedule->messages[i];
        if (BINE_NOBODY == rank || rank == message.from || rank == message.to) {
            schedule->messages[kept++] = message;
        }
    }
    schedule->message_count = kept;
    if (kept > 1) {
        qsort(schedule->messages, kept, sizeof(*schedule->messages), compare_messages);
    }
}

static bool are_alike(const bine_message_t *a, const bine_message_t *b)
{
    return a->from == b->from && a->to == b->to && a->receive->kind == b->receive->kind
           && a->receive->order == b->receive->order && 0 != a->send->run_count
           && 0 != b->send->run_count;
}

bool bine_arrow_next(const bine_schedule_t *schedule, bine_arrow_t *arrow)
{
    size_t start = NULL == arrow->messages
                       ? 0
                       : (size_t) (arrow->messages - schedule->messages) + arrow->count;
    if (start == schedule->message_count) {
        return false;
    }
    *arrow = (bine_arrow_t){&schedule->messages[start], 1};
    while (start + arrow->count < schedule->message_count
           && are_alike(arrow->messages, &arrow->messages[arrow->count])) {
        ++arrow->count;
    }
    return true;
}

bool bine_arrow_moves_blocks(const bine_schedule_t *schedule, const bine_arrow_t *arrow)
{
    for (size_t i = 0; i < arrow->count; ++i) {
        const bine_message_t *message = &arrow->messages[i];
        size_t runs = message->send->run_count;
        if (runs != message->receive->run_count
            || 0
                   != memcmp(&schedule->steps[message->from].runs[message->send->first_run],
                             &schedule->steps[message->to].runs[message->receive->first_run],
                             runs * sizeof(bine_range_t))) {
            return true;
        }
    }
    return false;
}

static void print_run(const bine_call_t *call, bine_range_t run)
{
    size_t vector_end = bine_call_vector(call).length;
    size_t output_end = bine_max_size(vector_end, bine_range_end(bine_call_output(call)));
    const char *prefix = "";
    if (run.offset > output_end) {
        prefix = "t";
        run.offset -= output_end + 1; /* the gap that bine_plan_temporary() leaves */
    } else if (run.offset >= vector_end) {
        prefix = "r";
        run.offset -= vector_end;
    } else if (bine_range_end(run) > vector_end) {
        print_run(call, (bine_range_t){run.offset, vector_end - run.offset});
        putchar(',');
        print_run(call, (bine_range_t){vector_end, bine_range_end(run) - vector_end});
        return;
    }

    printf("%s%zu", prefix, run.offset);
    if (run.length > 1) {
        printf("-%s%zu", prefix, bine_range_end(run) - 1);
    }
}

void bine_arrow_print_blocks(const bine_schedule_t *schedule, const bine_arrow_t *arrow,
                             bine_end_t end)
{
    const char *separator = "";
    for (size_t i = 0; i < arrow->count; ++i) {
        const bine_message_t *message = &arrow->messages[i];
        int rank = BINE_AT_SENDER == end ? message->from : message->to;
        const bine_transfer_t *transfer = BINE_AT_SENDER == end ? message->send : message->receive;
        for (size_t r = 0; r < transfer->run_count; ++r) {
            fputs(separator, stdout);
            print_run(&schedule->plans[rank].call,
                      schedule->steps[rank].runs[transfer->first_run + r]);
            separator = ",";
        }
    }
}
