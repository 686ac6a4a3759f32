/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Runs the watchdog's inquiry among many simulated ranks, and prints the lines of its message.
 * It takes a scene and the number of ranks. The ranks below half of that are in the call.
 */

#include "diagnosis/symbols.h"
#include "diagnosis/watchdog/inquiry.h"

#include <stdlib.h>
#include <string.h>

#define RANKS_PER_HOST 100
#define INQUIRER 7

typedef struct mail_t {
    int to;
    struct mail_t *next;
    bine_letter_t letter;
} mail_t;

static const char *scene;
static int size;
static mail_t *mail;
static bine_inquiry_t *inquiries[1 << 17];
static int sent_by[1 << 17];

int bine_world_rank_of(bine_host_comm_t *comm, int rank)
{
    (void) comm;
    return rank;
}

void bine_host_node_name(bine_host_comm_t *comm, int rank, char name[BINE_NAME_BYTES])
{
    (void) comm;
    snprintf(name, BINE_NAME_BYTES, "n%04d", rank / RANKS_PER_HOST);
}

void bine_show_help(const char *topic, ...)
{
    puts(topic);
}

bool bine_callers_equal(const bine_caller_t *a, const bine_caller_t *b)
{
    return a->address == b->address;
}

void bine_symbols_print(FILE *stream, const bine_caller_t *caller)
{
    fprintf(stream, ", at %d", (int) caller->address);
}

static void *checked(void *memory)
{
    if (NULL == memory) {
        abort();
    }
    return memory;
}

/* Rank 8 is the first of a part. */
static bool is_silent(int rank)
{
    return INQUIRER != rank
           && (0 == strcmp(scene, "all") || (0 == strcmp(scene, "third") && 2 == rank % 3)
               || (0 == strcmp(scene, "one") && 8 == rank));
}

static void send_letter(const bine_letter_t *letter, size_t bytes, int to)
{
    sent_by[letter->sender]++;
    if (!is_silent(to)) {
        mail_t *item = checked(malloc(sizeof(*item)));
        memcpy(&item->letter, letter, bytes);
        item->to = to;
        item->next = mail;
        mail = item;
    }
}

static bine_summary_t summary_of(int rank, bool is_member)
{
    bine_summary_t own = BINE_EMPTY_SUMMARY;
    bool is_scattered = 0 == strcmp(scene, "scattered") && INQUIRER != rank;
    if (is_member && !is_scattered) {
        bine_ranks_add(&own.waiting, rank);
        return own;
    }
    bine_activity_t activity = {
        .caller = {.address = is_scattered ? rank % 1000 : 1, .function = "MPI_Recv"}};
    bine_ranks_add(&activity.ranks, rank);
    bine_activities_add(is_member ? &own.absent : &own.outsiders, &activity);
    return own;
}

static bine_inquiry_t *inquiry_of(int rank)
{
    if (NULL == inquiries[rank]) {
        inquiries[rank] = checked(calloc(1, sizeof(bine_inquiry_t)));
        inquiries[rank]->rank = rank;
        inquiries[rank]->send = send_letter;
    }
    return inquiries[rank];
}

static void deliver(double now)
{
    while (NULL != mail) {
        mail_t *item = mail;
        mail = item->next;
        bine_inquiry_t *inquiry = inquiry_of(item->to);
        if (BINE_QUESTION == item->letter.kind) {
            bine_summary_t own = summary_of(item->to, 0 != (item->letter.question.members[0] & 1));
            bine_inquiry_answer(inquiry, &item->letter, &own, true, now);
        } else {
            bine_inquiry_take_answer(inquiry, &item->letter, now);
        }
        if (!bine_inquiry_is_open(inquiry)) {
            free(inquiry);
            inquiries[item->to] = NULL;
        }
        free(item);
    }
}

/* In this scene, a rank that has taken over a part leaves MPI before it has finished. */
static bool is_advanced(int rank)
{
    return NULL != inquiries[rank] && INQUIRER != rank
           && !(0 == strcmp(scene, "leaving") && 8 == rank);
}

int main(int argc, char **argv)
{
    if (3 != argc) {
        return EXIT_FAILURE;
    }
    scene = argv[1];
    size = (int) strtol(argv[2], NULL, 10);
    static bool is_member[1 << 17];
    memset(is_member, true, (size_t) size / 2);
    bine_inquiry_t *root = inquiry_of(INQUIRER);
    bine_summary_t own = summary_of(INQUIRER, true);
    bine_inquiry_begin(root, &(bine_question_t){.inquirer = INQUIRER, .end = size}, is_member, &own,
                       0);
    int ticks = 0;
    do {
        ++ticks;
        deliver(0.1 * ticks);
        for (int rank = 0; rank < size; ++rank) {
            if (is_advanced(rank)) {
                bine_inquiry_advance(inquiries[rank], 0.1 * ticks);
            }
        }
    } while (!bine_inquiry_advance(root, 0.1 * ticks));

    const bine_summary_t *all = &root->summary;
    int absent = all->absent.rest.count;
    int outsiders = all->outsiders.rest.count + all->silent_outsiders.count;
    int busiest = 0;
    for (int i = 0; i < BINE_MOST_ACTIVITIES; ++i) {
        absent += all->absent.at[i].ranks.count;
        outsiders += all->outsiders.at[i].ranks.count;
    }
    for (int rank = 0; rank < size; ++rank) {
        busiest = sent_by[rank] > busiest ? sent_by[rank] : busiest;
    }
    printf("waiting %d silent %d absent %d outsiders %d busiest %d ticks %d", all->waiting.count,
           all->silent.count, absent, outsiders, busiest, ticks);
    bine_summary_print(stdout, all, false, (bine_host_comm_t *) root);
    putchar('\n');
    return EXIT_SUCCESS;
}
