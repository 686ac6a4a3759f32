/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine`: lists, shows and verifies the algorithms, and counts their traffic. It needs no MPI. */

#include "tools/cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const bine_command_t *const commands[] = {
    &bine_list_command, &bine_show_command,   &bine_verify_command, &bine_traffic_command,
    &bine_env_command,  &bine_doctor_command, &bine_accept_command, NULL};

static void print_usage(FILE *stream)
{
    fputs("Usage: bine COMMAND [ARGUMENTS]\n"
          "       bine --help | --version\n\n"
          "Commands:\n",
          stream);
    for (const bine_command_t *const *command = commands; NULL != *command; ++command) {
        fprintf(stream, "  %-8s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n'bine COMMAND --help' explains each.\n", stream);
}

static const bine_command_t *find_command(const char *name)
{
    for (const bine_command_t *const *command = commands; NULL != *command; ++command) {
        if (0 == strcasecmp(name, (*command)->name)) {
            return *command;
        }
    }
    fprintf(stderr, "bine: unknown command '%s'; valid names:", name);
    for (const bine_command_t *const *command = commands; NULL != *command; ++command) {
        fprintf(stderr, " %s", (*command)->name);
    }
    fputc('\n', stderr);
    exit(BINE_EXIT_USAGE);
}

static int run(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return BINE_EXIT_USAGE;
    }
    if (0 == strcmp(argv[1], "--help") || 0 == strcmp(argv[1], "-h")) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (0 == strcmp(argv[1], "--version")) {
        puts("bine " BINE_VERSION);
        return EXIT_SUCCESS;
    }

    const bine_command_t *command = find_command(argv[1]);
    bine_command_line_t arguments =
        bine_command_line_read(argc - 1, argv + 1, command->max_words, command->options);
    if (NULL != arguments.options[BINE_OPTION_HELP]) {
        printf("Usage: bine %s\n\n%s.\n\n%s", command->synopsis, command->summary, command->help);
        return EXIT_SUCCESS;
    }
    return command->run(&arguments);
}

int main(int argc, char **argv)
{
    int status = run(argc, argv);
    if (0 != fflush(stdout) || ferror(stdout)) {
        perror("bine: cannot write the output");
        return EXIT_FAILURE;
    }
    return status;
}
