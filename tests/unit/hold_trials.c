/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Usage: hold_trials CALLS RING_TIME COPY_TIME [CALLS RING_TIME COPY_TIME]...
 * Makes calls that take these times. Prints a letter for each: r for the rings and c for a single
 * copy, in upper case if the call was timed. The usual method is the rings.
 */

#include "select/trial.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    bine_trial_t trial = {0};
    for (int i = 1; i + 2 < argc; i += 3) {
        for (long calls = strtol(argv[i], NULL, 10); calls > 0; --calls) {
            bine_turn_t turn = bine_trial_next(&trial, false);
            putchar((turn.is_timed ? "RC" : "rc")[turn.copies_once]);
            if (turn.is_timed) {
                bine_trial_record(&trial, strtoull(argv[i + 1 + turn.copies_once], NULL, 10),
                                  65536);
            }
        }
    }
    return 0;
}
