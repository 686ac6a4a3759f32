/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/lifetime.h"

#include "engine/calls/repeat.h"
#include "engine/run/pool.h"
#include "engine/run/progress.h"

void bine_start_progress_thread(bool has_thread_level)
{
    const char *topic = !has_thread_level               ? "no-thread-level"
                        : !bine_progress_start_thread() ? "no-thread"
                                                        : NULL;
    static atomic_flag was_said = ATOMIC_FLAG_INIT;
    if (NULL != topic && 0 == bine_host_process_rank() && !atomic_flag_test_and_set(&was_said)) {
        bine_show_help(topic);
    }
}

void bine_engine_close(void)
{
    bine_repeats_close();
    bine_operations_close();
    bine_cache_close();
}
