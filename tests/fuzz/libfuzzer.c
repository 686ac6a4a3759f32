/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * libFuzzer's entry points, for the target that BINE_FUZZ_TARGET names. libFuzzer's own limits go
 * by the wall clock, which means little on a busy machine, so these go by CPU time.
 */

#include "fuzz/targets.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>

#define SECONDS_PER_INPUT 30

/* libFuzzer takes SIGUSR1 as a request to finish, and keeps the input after an abort. */
static void on_cpu_limit(int signal_number)
{
    raise(SIGXCPU == signal_number ? SIGUSR1 : SIGABRT);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *target;
    if (NULL == target) {
        target = getenv("BINE_FUZZ_TARGET");
        struct sigaction action = {.sa_handler = on_cpu_limit, .sa_flags = SA_RESTART};
        sigaction(SIGXCPU, &action, NULL);
        sigaction(SIGVTALRM, &action, NULL);
    }
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = SECONDS_PER_INPUT}, NULL);
    fuzz_target_accepts(target, data, size);
    return 0;
}
