/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Plays one scene, in a directory of its own. Errors are returned.
 *
 * usage: habits SCENE [--threads]
 */

#include "mpi/case/watchdog.h"
#include "mpi/habits/scenes.h"

#include <string.h>

#define ROW(name) {#name, name},

static const struct {
    const char *name;
    void (*play)(void);
} scenes[] = {SCENES(ROW)};

int me;
int ranks;
const char *program;

int main(int argc, char **argv)
{
    EXPECT(argc > 1);
    int wanted = argc > 2 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    int level = wanted;
    MPI_Init_thread(NULL, NULL, wanted, &level);
    EXPECT(level >= wanted);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    me = rank_in(MPI_COMM_WORLD);
    ranks = size_of(MPI_COMM_WORLD);
    program = argv[0];

    int scene = 0;
    while (0 != strcmp(argv[1], scenes[scene].name)) {
        EXPECT(++scene < LENGTH(scenes));
    }
    watchdog_install();
    watchdog_watch(argv[1]);
    scenes[scene].play();
    return MPI_Finalize();
}
