/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/watchdog/inquiry.h"

#include "core/plan/team.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* A rank that has taken over a part may itself have to wait out two levels of silent ranks. */
#define TAKEN_OVER_SECONDS (4 * BINE_ANSWER_SECONDS)

typedef enum part_state_t {
    CLOSED,
    ASKED,
    TAKEN_OVER
} part_state_t;

/* The part that begins with one rank, if that has been asked. */
typedef struct bine_part_t {
    bool is_member;
    part_state_t state;
    int end;
    double deadline;
} part_t;

static part_t *part_of(const bine_inquiry_t *inquiry, int rank)
{
    return &inquiry->parts[rank - inquiry->first];
}

static void ask(bine_inquiry_t *inquiry, int first, int end, double now)
{
    bine_letter_t letter = {BINE_QUESTION, inquiry->rank, inquiry->serial, {inquiry->question}};
    letter.question.end = end;
    memset(letter.question.members, 0, sizeof(letter.question.members));
    for (int i = 0; i < end - first; ++i) {
        letter.question.members[i / 8] |=
            (uint8_t) (part_of(inquiry, first + i)->is_member << i % 8);
    }
    part_t *part = part_of(inquiry, first);
    *part = (part_t){part->is_member, ASKED, end, now + BINE_ANSWER_SECONDS};
    inquiry->open_parts++;
    inquiry->send(&letter, offsetof(bine_letter_t, question) + sizeof(letter.question), first);
}

static void ask_in_parts(bine_inquiry_t *inquiry, int first, int end, double now)
{
    int length = (end - first + BINE_INQUIRY_PARTS - 1) / BINE_INQUIRY_PARTS;
    length = length < BINE_LARGEST_PART ? length : BINE_LARGEST_PART;
    for (; first < end; first += length) {
        ask(inquiry, first, end - first < length ? end : first + length, now);
    }
}

static bool open_inquiry(bine_inquiry_t *inquiry, const bine_question_t *question, int first)
{
    inquiry->parts = calloc((size_t) (question->end - first), sizeof(part_t));
    inquiry->serial++;
    inquiry->first = first;
    inquiry->open_parts = 0;
    inquiry->question = *question;
    inquiry->summary = BINE_EMPTY_SUMMARY;
    return bine_inquiry_is_open(inquiry);
}

bool bine_inquiry_begin(bine_inquiry_t *inquiry, const bine_question_t *question,
                        const bool *is_member, const bine_summary_t *own, double now)
{
    if (!open_inquiry(inquiry, question, 0)) {
        return false;
    }
    inquiry->asker = BINE_NOBODY;
    inquiry->summary = *own;
    for (int rank = 0; rank < question->end; ++rank) {
        part_of(inquiry, rank)->is_member = is_member[rank];
    }
    ask_in_parts(inquiry, 0, inquiry->rank, now);
    ask_in_parts(inquiry, inquiry->rank + 1, question->end, now);
    return true;
}

void bine_inquiry_answer(bine_inquiry_t *inquiry, const bine_letter_t *question,
                         const bine_summary_t *own, bool will_stay, double now)
{
    int rank = inquiry->rank;
    int end = question->question.end;
    bool takes_over = will_stay && end > rank + 1 && !bine_inquiry_is_open(inquiry)
                      && open_inquiry(inquiry, &question->question, rank);
    bine_letter_t answer = {takes_over ? BINE_ANSWER_WITH_MORE_TO_COME : BINE_ANSWER_FOR_ONE, rank,
                            question->serial, .summary = *own};
    inquiry->send(&answer, sizeof(answer), question->sender);
    if (takes_over) {
        inquiry->asker = question->sender;
        inquiry->askers_serial = question->serial;
        for (int i = 0; i < end - rank; ++i) {
            inquiry->parts[i].is_member = 0 != (question->question.members[i / 8] >> i % 8 & 1);
        }
        ask_in_parts(inquiry, rank + 1, end, now);
    }
}

static void close_part(bine_inquiry_t *inquiry, int rank, bool asks_the_rest, double now)
{
    part_t *part = part_of(inquiry, rank);
    part->state = CLOSED;
    inquiry->open_parts--;
    if (asks_the_rest) {
        ask_in_parts(inquiry, rank + 1, part->end, now);
    }
}

void bine_inquiry_take_answer(bine_inquiry_t *inquiry, const bine_letter_t *answer, double now)
{
    if (!bine_inquiry_is_open(inquiry) || answer->serial != inquiry->serial) {
        return;
    }
    part_t *part = part_of(inquiry, answer->sender);
    if (part->state != (BINE_ANSWER_FOR_THE_REST == answer->kind ? TAKEN_OVER : ASKED)) {
        return; /* it has come too late */
    }
    bine_summary_merge(&inquiry->summary, &answer->summary);
    if (BINE_ANSWER_WITH_MORE_TO_COME == answer->kind) {
        part->state = TAKEN_OVER;
        part->deadline = now + TAKEN_OVER_SECONDS;
    } else {
        close_part(inquiry, answer->sender, BINE_ANSWER_FOR_ONE == answer->kind, now);
    }
}

bool bine_inquiry_advance(bine_inquiry_t *inquiry, double now)
{
    if (!bine_inquiry_is_open(inquiry)) {
        return false;
    }
    bine_summary_t *summary = &inquiry->summary;
    for (int rank = inquiry->first; rank < inquiry->question.end; ++rank) {
        const part_t *part = part_of(inquiry, rank);
        if (CLOSED == part->state || now < part->deadline) {
            continue;
        }
        if (ASKED == part->state) {
            bine_ranks_add(part->is_member ? &summary->silent : &summary->silent_outsiders, rank);
        }
        close_part(inquiry, rank, true, now);
    }
    if (0 != inquiry->open_parts) {
        return false;
    }
    if (BINE_NOBODY != inquiry->asker) {
        bine_letter_t answer = {BINE_ANSWER_FOR_THE_REST, inquiry->rank, inquiry->askers_serial,
                                .summary = *summary};
        inquiry->send(&answer, sizeof(answer), inquiry->asker);
    }
    bine_inquiry_end(inquiry);
    return BINE_NOBODY == inquiry->asker;
}

void bine_inquiry_end(bine_inquiry_t *inquiry)
{
    free(inquiry->parts);
    inquiry->parts = NULL;
}
