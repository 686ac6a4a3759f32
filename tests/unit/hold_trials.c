/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Usage: hold_trials METHODS USUAL [CALLS TIME...]...
 * Makes spells of calls, in which each method takes its time. Prints a letter for each call's
 * method, from a on, in upper case if the call was timed.
 */

#include "select/trial.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    bine_trial_t trial = {0};
    int methods = argc > 1 ? (int) strtol(argv[1], NULL, 10) : 0;
    int usual = argc > 2 ? (int) strtol(argv[2], NULL, 10) : 0;
    for (int i = 3; i + methods < argc; i += 1 + methods) {
        for (long calls = strtol(argv[i], NULL, 10); calls > 0; --calls) {
            bine_turn_t turn = bine_trial_next(&trial, usual, methods);
            putchar((turn.is_timed ? 'A' : 'a') + turn.method);
            if (turn.is_timed) {
                bine_trial_record(&trial, strtoull(argv[i + 1 + turn.method], NULL, 10), 65536);
            }
        }
    }
    return 0;
}
