/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Usage: run_programs COLLECTIVE[:ALGORITHM] SEED TRIALS [DAMAGE]
 * Runs compiled programs of each algorithm of a collective on random calls. Prints a line for each
 * algorithm, with its first fault.
 */

#include "machine.h"
#include "core/plan/array.h"
#include "support.h"

#include <string.h>

#define LONG_TRIAL_EVERY 60

/* Makes actions of one kind stop waiting for those of another. */
static void drop_dependencies(bine_program_t *program, bine_verb_t leader, bine_verb_t follower)
{
    for (size_t i = 0; i < program->action_count; ++i) {
        int *link = &program->actions[i].first_follower;
        while (leader == program->actions[i].verb && BINE_NO_INDEX != *link) {
            bine_link_t *entry = &program->followers[*link];
            if (follower == program->actions[entry->action].verb) {
                program->actions[entry->action].waits--;
                *link = entry->next;
            } else {
                link = &entry->next;
            }
        }
    }
}

static void send_early(bine_program_t *program)
{
    drop_dependencies(program, BINE_DO_REDUCE, BINE_DO_SEND);
}

static void overwrite_early(bine_program_t *program)
{
    drop_dependencies(program, BINE_DO_SEND, BINE_DO_REDUCE);
}

/* Receives wait for the send before them, which works only if MPI buffers that send. */
static void send_before_receiving(bine_program_t *program)
{
    for (int i = 1; i < (int) program->action_count; ++i) {
        bine_action_t *send = &program->actions[i - 1];
        if (BINE_DO_SEND == send->verb && BINE_DO_RECEIVE == program->actions[i].verb) {
            need_memory(BINE_RESERVE(program->followers, program->follower_capacity,
                                     program->follower_count + 1));
            program->followers[program->follower_count] = (bine_link_t){i, send->first_follower};
            send->first_follower = (int) program->follower_count++;
            program->actions[i].waits++;
        }
    }
}

static void write_to_input(bine_program_t *program)
{
    for (size_t i = 0; i < program->action_count; ++i) {
        program->actions[i].to = bine_address(BINE_INPUT, 0);
    }
}

static void halve_bounce(bine_program_t *program)
{
    program->bounce_units /= 2;
}

static damage_t *damage_named(const char *name)
{
    static const struct {
        const char *name;
        damage_t *apply;
    } damages[] = {{"send_early", send_early},
                   {"overwrite_early", overwrite_early},
                   {"send_before_receiving", send_before_receiving},
                   {"write_to_input", write_to_input},
                   {"halve_bounce", halve_bounce}};

    for (size_t i = 0; i < sizeof(damages) / sizeof(*damages); ++i) {
        if (0 == strcmp(name, damages[i].name)) {
            return damages[i].apply;
        }
    }
    return NULL;
}

static bool try_algorithm(bine_collective_t collective, const bine_algorithm_t *algorithm,
                          uint64_t seed, long trials, damage_t *damage)
{
    static trial_t trial;
    outcome_t outcome = {0};
    long done = 0;
    long with_several = 0;
    while (done < trials && NULL == outcome.fault) {
        uint64_t dice = scramble(seed) + done++;
        if (!trial_draw(&trial, collective, algorithm, 0 == done % LONG_TRIAL_EVERY, &dice)) {
            outcome.fault = "it serves none of the calls drawn";
            break;
        }
        outcome = machine_run(&trial, damage, &dice);
        with_several += outcome.took_several_programs;
    }

    printf("%s: %ld trials, %ld with several programs: ", algorithm->name, done, with_several);
    if (NULL == outcome.fault) {
        puts("ok");
    } else {
        printf("%s, on rank %d of ", outcome.fault, outcome.rank);
        trial_print(&trial, stdout);
        putchar('\n');
    }
    trial_free(&trial);
    return NULL == outcome.fault;
}

int main(int argc, char **argv)
{
    bine_collective_t collective;
    damage_t *damage = 5 == argc ? damage_named(argv[4]) : NULL;
    char *only = argc > 1 ? argv[1] : NULL;
    if (argc != (NULL == damage ? 4 : 5)
        || !bine_collective_parse(strsep(&only, ":"), &collective)) {
        fputs("usage: run_programs COLLECTIVE[:ALGORITHM] SEED TRIALS [DAMAGE]\n", stderr);
        return 2;
    }
    bool passed = true;
    for (const bine_algorithm_t *algorithm = bine_algorithm_next(collective, NULL);
         NULL != algorithm; algorithm = bine_algorithm_next(collective, algorithm)) {
        if (NULL != only && 0 != strcmp(only, algorithm->name)) {
            continue;
        }
        passed &= try_algorithm(collective, algorithm, strtoull(argv[2], NULL, 10),
                                strtol(argv[3], NULL, 10), damage);
    }
    return passed ? 0 : 1;
}
