/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/arguments.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    bool has_value;
} known_options[BINE_OPTION_COUNT] = {
    [BINE_OPTION_ALGORITHM] = {"--algorithm", true},
    [BINE_OPTION_BYTES] = {"--bytes", true},
    [BINE_OPTION_COLLECTIVE] = {"--collective", true},
    [BINE_OPTION_DOT] = {"--dot", false},
    [BINE_OPTION_HELP] = {"--help", false},
    [BINE_OPTION_RANK] = {"--rank", true},
    [BINE_OPTION_RANKS] = {"--ranks", true},
    [BINE_OPTION_ROOT] = {"--root", true},
    [BINE_OPTION_SEED] = {"--seed", true},
};

void bine_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("bine: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(BINE_EXIT_USAGE);
}

/* Not getopt_long, which would take --rank as short for --ranks. */
static bine_option_t find_option(const char *command, const char *text, unsigned options)
{
    if (0 == strcmp(text, "-h")) {
        return BINE_OPTION_HELP;
    }
    size_t length = strcspn(text, "=");
    for (int option = 0; option < BINE_OPTION_COUNT; ++option) {
        const char *name = known_options[option].name;
        if (0 != (options & BINE_BIT(option)) && length == strlen(name)
            && 0 == strncmp(text, name, length)) {
            return (bine_option_t) option;
        }
    }
    bine_usage_error("unknown option '%s'; see 'bine %s --help'", text, command);
}

bine_arguments_t bine_arguments_read(int argc, char **argv, int max_words, unsigned options)
{
    bine_arguments_t arguments = {0};
    int words = 0;
    for (int i = 1; i < argc; ++i) {
        if ('-' != argv[i][0]) {
            if (words == max_words) {
                bine_usage_error("unexpected '%s'; see 'bine %s --help'", argv[i], argv[0]);
            }
            arguments.words[words++] = argv[i];
            continue;
        }

        bine_option_t option = find_option(argv[0], argv[i], options | BINE_BIT(BINE_OPTION_HELP));
        const char *equals = strchr(argv[i], '=');
        if (!known_options[option].has_value) {
            if (NULL != equals) {
                bine_usage_error("%s takes no value", known_options[option].name);
            }
            arguments.options[option] = "";
        } else if (NULL != equals) {
            arguments.options[option] = equals + 1;
        } else if (i + 1 < argc) {
            arguments.options[option] = argv[++i];
        } else {
            bine_usage_error("%s needs a value", known_options[option].name);
        }
    }
    return arguments;
}

/* Reads the digits at `*text`, and moves past them. False unless they are within the bounds. */
static bool read_number(const char **text, int least, int most, int *number)
{
    if (!isdigit((unsigned char) **text)) {
        return false;
    }
    char *end;
    long value = strtol(*text, &end, 10);
    *text = end;
    *number = (int) value;
    return least <= value && value <= most;
}

int bine_argument_number(const bine_arguments_t *arguments, bine_option_t option, int least,
                         int most, int absent)
{
    const char *text = arguments->options[option];
    int number = absent;
    if (NULL != text && (!read_number(&text, least, most, &number) || '\0' != *text)) {
        bine_usage_error("%s takes a number from %d to %d, not '%s'", known_options[option].name,
                         least, most, arguments->options[option]);
    }
    return number;
}

static bool read_numbers(const char *text, int most, bool *chosen)
{
    for (;; ++text) {
        int first;
        if (!read_number(&text, 1, most, &first)) {
            return false;
        }
        int last = first;
        if ('-' == *text) {
            ++text;
            if (!read_number(&text, first, most, &last)) {
                return false;
            }
        }
        for (int number = first; number <= last; ++number) {
            chosen[number] = true;
        }
        if (',' != *text) {
            return '\0' == *text;
        }
    }
}

void bine_argument_numbers(const bine_arguments_t *arguments, bine_option_t option, int most,
                           bool *chosen)
{
    if (!read_numbers(arguments->options[option], most, chosen)) {
        bine_usage_error("%s takes numbers from 1 to %d, as in 6 or 1-16,100, not '%s'",
                         known_options[option].name, most, arguments->options[option]);
    }
}

bine_collective_t bine_argument_collective(const char *text)
{
    bine_collective_t collective;
    if (bine_collective_parse(text, &collective)) {
        return collective;
    }
    fprintf(stderr, "bine: unknown collective '%s'; valid names:", text);
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        fprintf(stderr, " %s", bine_collective_name((bine_collective_t) i));
    }
    fputc('\n', stderr);
    exit(BINE_EXIT_USAGE);
}

const bine_algorithm_t *bine_argument_algorithm(bine_collective_t collective, const char *text)
{
    const char *rest = text;
    int number;
    if (read_number(&rest, 0, BINE_NUMBER_LIMIT - 1, &number) && '\0' == *rest) {
        return bine_algorithm_by_number(collective, number);
    }
    return bine_algorithm_by_name(collective, text);
}

/* The first of a set of collectives that has this algorithm, or BINE_COLLECTIVE_COUNT. */
static bine_collective_t first_with_algorithm(unsigned collectives, const char *text)
{
    bine_collective_t collective = 0;
    while (collective < BINE_COLLECTIVE_COUNT
           && !(bine_collective_in(collective, collectives)
                && NULL != bine_argument_algorithm(collective, text))) {
        ++collective;
    }
    return collective;
}

void bine_argument_require_algorithm(unsigned collectives, const char *text)
{
    if (BINE_COLLECTIVE_COUNT != first_with_algorithm(collectives, text)) {
        return;
    }
    fprintf(stderr, "bine: unknown algorithm '%s'; valid names:", text);
    bool any = false;
    for (bine_collective_t collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        for (const bine_algorithm_t *algorithm = bine_algorithm_next(collective, NULL);
             NULL != algorithm; algorithm = bine_algorithm_next(collective, algorithm)) {
            if (collective == first_with_algorithm(collectives, algorithm->name)) {
                fprintf(stderr, " %s", algorithm->name);
                any = true;
            }
        }
    }
    fputs(any ? "\n" : " none\n", stderr);
    exit(BINE_EXIT_USAGE);
}
