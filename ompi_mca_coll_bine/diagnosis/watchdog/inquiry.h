/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Asks all ranks of the job where they are, although any of them may never answer.
 *
 * The inquirer cuts the ranks into at most BINE_INQUIRY_PARTS parts, and asks the first rank of
 * each. That rank answers for itself at once. If it is stuck in a collective, and so will stay in
 * MPI, it also takes over the rest of its part in the same way, and sends a second answer for that.
 * If it does not take it over, or does not answer in time, the asker cuts up the rest itself.
 *
 * With 3 parts, and rank 4 computing:
 *
 *   0 asks 1 (for 1-3), 4 (for 4-6) and 7 (for 7-9)
 *   1 asks 2 and 3; 7 asks 8 and 9
 *   after BINE_ANSWER_SECONDS, 0 notes that 4 is silent, and asks 5 and 6
 *
 * This file only decides. Its user brings the messages and the time.
 */

#ifndef BINE_DIAGNOSIS_WATCHDOG_INQUIRY_H
#define BINE_DIAGNOSIS_WATCHDOG_INQUIRY_H

#include "diagnosis/watchdog/summary.h"

#define BINE_INQUIRY_PARTS 64
#define BINE_LARGEST_PART 4096
#define BINE_ANSWER_SECONDS 1.0

typedef enum bine_letter_kind_t {
    BINE_QUESTION,
    BINE_ANSWER_FOR_ONE,
    BINE_ANSWER_WITH_MORE_TO_COME,
    BINE_ANSWER_FOR_THE_REST
} bine_letter_kind_t;

typedef struct bine_question_t {
    int inquirer;
    bool is_announced; /* the user will get a message, even if there is no deadlock */
    bine_subject_t subject;
    int end; /* the part goes from the receiver up to this rank */
    uint8_t
        members[BINE_LARGEST_PART / 8]; /* a bit for each rank of the part: is it in the call? */
} bine_question_t;

typedef struct bine_letter_t {
    bine_letter_kind_t kind;
    int sender;
    uint64_t serial; /* of the asker's inquiry */
    union {
        bine_question_t question;
        bine_summary_t summary;
    };
} bine_letter_t;

/*
 * A rank's share of one inquiry at a time. The user sets the first two fields, and zeroes the rest.
 */
typedef struct bine_inquiry_t {
    int rank;
    void (*send)(const bine_letter_t *letter, size_t bytes, int to);

    uint64_t serial;
    struct bine_part_t *parts; /* by rank, from `first`; NULL while there is no inquiry */
    int first;
    int open_parts;
    int asker; /* or BINE_NOBODY, at the inquirer */
    uint64_t askers_serial;
    bine_question_t question;
    bine_summary_t summary;
} bine_inquiry_t;

static inline bool bine_inquiry_is_open(const bine_inquiry_t *inquiry)
{
    return NULL != inquiry->parts;
}

/* Begins an inquiry among ranks 0 up to the question's `end`. False if out of memory. */
bool bine_inquiry_begin(bine_inquiry_t *inquiry, const bine_question_t *question,
                        const bool *is_member, const bine_summary_t *own, double now);

/* `own` is this rank's summary. Only a rank that `will_stay` in MPI takes over its part. */
void bine_inquiry_answer(bine_inquiry_t *inquiry, const bine_letter_t *question,
                         const bine_summary_t *own, bool will_stay, double now);

void bine_inquiry_take_answer(bine_inquiry_t *inquiry, const bine_letter_t *answer, double now);

/* Gives up on ranks whose time is over. True once, when the inquirer's `summary` is complete. */
bool bine_inquiry_advance(bine_inquiry_t *inquiry, double now);

void bine_inquiry_end(bine_inquiry_t *inquiry);

#endif
