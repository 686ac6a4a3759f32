/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The commands of the `bine` tool. Each is one file, and one entry in main.c. */

#ifndef BINE_TOOLS_CLI_COMMANDS_H
#define BINE_TOOLS_CLI_COMMANDS_H

#include "tools/cli/arguments.h"
#include "tools/host.h"

typedef struct bine_command_t {
    const char *name;
    const char *synopsis;
    const char *summary;
    const char *help;
    int max_words;
    unsigned options; /* a set of BINE_BIT()s of bine_option_t */
    /* Returns the exit status. */
    int (*run)(const bine_command_line_t *arguments);
} bine_command_t;

extern const bine_command_t bine_list_command;
extern const bine_command_t bine_show_command;
extern const bine_command_t bine_verify_command;
extern const bine_command_t bine_traffic_command;
extern const bine_command_t bine_env_command;
extern const bine_command_t bine_doctor_command;
extern const bine_command_t bine_accept_command;

/* The directory of this program, where the other tools are too. */
const char *bine_tools_directory(void);

#endif
