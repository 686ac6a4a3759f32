/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Plays scenes with nonblocking and persistent collectives. A scene that hangs ends the job.
 *
 * usage: requests [--threads] SCENE...
 */

#include "mpi/case/watchdog.h"
#include "mpi/requests/scenes.h"

#include <string.h>

#define ROW(name) {#name, name},

static const struct {
    const char *name;
    void (*play)(void);
} scenes[] = {SCENES(ROW)};

#ifdef __SANITIZE_THREAD__
/* The sanitizer stops if a library that a suppression names is unloaded. */
__attribute__((visibility("default"))) int dlclose(void *library)
{
    (void) library;
    return 0;
}
#endif

int main(int argc, char **argv)
{
    bool has_threads = argc > 1 && 0 == strcmp(argv[1], "--threads");
    int level = MPI_THREAD_MULTIPLE;
    has_threads ? MPI_Init_thread(NULL, NULL, level, &level) : MPI_Init(NULL, NULL);
    EXPECT(MPI_THREAD_MULTIPLE == level);
    watchdog_install();
    for (int word = 1 + has_threads; word < argc; ++word) {
        int scene = 0;
        while (0 != strcmp(argv[word], scenes[scene].name)) {
            EXPECT(++scene < LENGTH(scenes));
        }
        watchdog_watch(argv[word]);
        scenes[scene].play();
    }
    watchdog_watch("MPI_Finalize");
    MPI_Finalize();
    return EXIT_SUCCESS;
}
