/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine accept`: reads its options, and becomes the program in tools/accept/. */

#include "tools/cli/commands.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define USUAL_BUDGET "300"
#define USUAL_PAGE "bine-accept.html"

static const char *value_or(const bine_command_line_t *arguments, bine_option_t option,
                            const char *usual)
{
    return NULL == arguments->options[option] ? usual : arguments->options[option];
}

static int run_accept(const bine_command_line_t *arguments)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof(path), "%s/bine-accept", bine_tools_directory());
    setenv("COLL_BINE_FOR_MPICH", BINE_FOR_MPICH ? "1" : "", 1);
    execl(path, path, value_or(arguments, BINE_OPTION_LAUNCHER, BINE_USUAL_LAUNCHER),
          value_or(arguments, BINE_OPTION_BUDGET, USUAL_BUDGET),
          value_or(arguments, BINE_OPTION_OUTPUT, USUAL_PAGE), (char *) NULL);
    fprintf(stderr, "bine: cannot run %s: %s\n", path, strerror(errno));
    return EXIT_FAILURE;
}

const bine_command_t bine_accept_command = {
    .name = "accept",
    .synopsis = "accept [--launcher COMMAND] [--budget SECONDS] [-o PAGE.html]",
    .summary = "Test bine on this site's nodes, and give a verdict",
    .help =
        "With your environment and settings, it runs the doctor, checks the results of all\n"
        "collectives, times them beside " BINE_STOCK ", and measures the network. The exit\n"
        "status is 0 for a pass, and 1 for a problem. It needs Python 3.9.\n\n"
        "  --launcher COMMAND  what starts each job, such as 'srun -N 4 -n 64' in an allocation.\n"
        "                      The default is '" BINE_USUAL_LAUNCHER "'\n"
        "  --budget SECONDS    for all steps together (default: " USUAL_BUDGET ")\n"
        "  -o, --output FILE   the page with all findings (default: " USUAL_PAGE ")\n",
    .options = BINE_BIT(BINE_OPTION_LAUNCHER) | BINE_BIT(BINE_OPTION_BUDGET)
               | BINE_BIT(BINE_OPTION_OUTPUT),
    .run = run_accept,
};
