/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/cli/arguments.h"

#include "core/select/parse.h"
#include "core/select/defaults.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    bool has_value;
} known_options[BINE_OPTION_COUNT] = {
    [BINE_OPTION_ALGORITHM] = {"--algorithm", true},
    [BINE_OPTION_ALLOCATIONS] = {"--allocations", true},
    [BINE_OPTION_BASELINE] = {"--baseline", true},
    [BINE_OPTION_BUDGET] = {"--budget", true},
    [BINE_OPTION_BY_LEVEL] = {"--by-level", false},
    [BINE_OPTION_BYTES] = {"--bytes", true},
    [BINE_OPTION_COLLECTIVE] = {"--collective", true},
    [BINE_OPTION_CSV] = {"--csv", false},
    [BINE_OPTION_DOT] = {"--dot", false},
    [BINE_OPTION_GROUPS] = {"--groups", true},
    [BINE_OPTION_HELP] = {"--help", false},
    [BINE_OPTION_HOSTS] = {"--hosts", true},
    [BINE_OPTION_JSON] = {"--json", false},
    [BINE_OPTION_LAUNCHER] = {"--launcher", true},
    [BINE_OPTION_LEVEL] = {"--level", true},
    [BINE_OPTION_NODE] = {"--node", true},
    [BINE_OPTION_OUTPUT] = {"--output", true},
    [BINE_OPTION_PICO] = {"--pico", true},
    [BINE_OPTION_RADIX] = {"--radix", true},
    [BINE_OPTION_RANK] = {"--rank", true},
    [BINE_OPTION_RANKS] = {"--ranks", true},
    [BINE_OPTION_RANKS_PER_NODE] = {"--ranks-per-node", true},
    [BINE_OPTION_ROOT] = {"--root", true},
    [BINE_OPTION_SEED] = {"--seed", true},
    [BINE_OPTION_TAG] = {"--tag", true},
    [BINE_OPTION_TOPOLOGY_FILE] = {"--topology-file", true},
    [BINE_OPTION_TORUS] = {"--torus", true},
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

void bine_refuse_call(const bine_algorithm_t *algorithm, const bine_constraint_t *broken)
{
    bine_usage_error("%s cannot serve this call: %s", algorithm->name,
                     BINE_NEEDS_GRID == broken->flag ? "it needs --torus" : broken->reason);
}

const char *bine_option_name(bine_option_t option)
{
    return known_options[option].name;
}

/* Not getopt_long, which would take --rank as short for --ranks. */
static bine_option_t find_option(const char *command, const char *text, unsigned options)
{
    if (0 == strcmp(text, "-h")) {
        return BINE_OPTION_HELP;
    }
    if (0 == strcmp(text, "-o") && 0 != (options & BINE_BIT(BINE_OPTION_OUTPUT))) {
        return BINE_OPTION_OUTPUT;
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

bine_command_line_t bine_command_line_read(int argc, char **argv, int max_words, unsigned options)
{
    bine_command_line_t arguments = {0};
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

bine_option_t bine_argument_one_of(const bine_command_line_t *arguments, unsigned options)
{
    bine_option_t found = BINE_OPTION_COUNT;
    for (bine_option_t option = 0; option < BINE_OPTION_COUNT; ++option) {
        if (0 == (options & BINE_BIT(option)) || NULL == arguments->options[option]) {
            continue;
        }
        if (BINE_OPTION_COUNT != found) {
            bine_usage_error("give %s or %s, not both", known_options[found].name,
                             known_options[option].name);
        }
        found = option;
    }
    return found;
}

void bine_argument_needs(const bine_command_line_t *arguments, bine_option_t option,
                         unsigned others, const char *named)
{
    if (NULL != arguments->options[option]
        && BINE_OPTION_COUNT == bine_argument_one_of(arguments, others)) {
        bine_usage_error("%s needs %s", known_options[option].name, named);
    }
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

int bine_argument_number(const bine_command_line_t *arguments, bine_option_t option, int least,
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

void bine_argument_numbers(const bine_command_line_t *arguments, bine_option_t option, int most,
                           bool *chosen)
{
    if (!read_numbers(arguments->options[option], most, chosen)) {
        bine_usage_error("%s takes numbers from 1 to %d, as in 6 or 1-16,100, not '%s'",
                         known_options[option].name, most, arguments->options[option]);
    }
}

size_t bine_argument_bytes(const bine_command_line_t *arguments, uint64_t least, uint64_t most,
                           size_t absent)
{
    const char *text = arguments->options[BINE_OPTION_BYTES];
    size_t bytes = absent;
    if (NULL != text && (!bine_parse_bytes(text, &bytes) || bytes < least || bytes > most)) {
        bine_usage_error("--bytes takes a size such as 512, 64k or 2GiB, from %" PRIu64
                         " to %" PRIu64 " TiB, not '%s'",
                         least, most >> 40, text);
    }
    return bytes;
}

int bine_argument_root(const bine_command_line_t *arguments, bine_collective_t collective, int size)
{
    if (NULL != arguments->options[BINE_OPTION_ROOT] && !bine_collective_has_root(collective)) {
        bine_usage_error("%s has no root", bine_collective_name(collective));
    }
    return bine_argument_number(arguments, BINE_OPTION_ROOT, 0, size - 1, 0);
}

int bine_argument_radix(const bine_command_line_t *arguments, const bine_algorithm_t *algorithm)
{
    int radix = bine_argument_number(arguments, BINE_OPTION_RADIX, 2, BINE_MAX_RADIX, 0);
    if (0 != radix && NULL != algorithm && 0 == (algorithm->tags & BINE_TAG_RADIX)) {
        bine_usage_error("%s has no radix; see 'bine list --tag radix'", algorithm->name);
    }
    return radix;
}

bine_collective_t bine_argument_collective(const char *text)
{
    bine_collective_t collective;
    bine_form_t form; /* all forms run the same plans */
    if (bine_form_parse(text, &collective, &form)) {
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

const bine_algorithm_t bine_auto = {.number = BINE_AUTO, .name = "auto", .tags = BINE_TAG_RADIX};

const bine_algorithm_t *bine_argument_algorithm_or_auto(bine_collective_t collective,
                                                        const char *text)
{
    if (0 == strcasecmp(text, bine_auto.name) || 0 == strcmp(text, "0")) {
        return &bine_auto;
    }
    bine_argument_require_algorithm(BINE_BIT(collective), text);
    return bine_argument_algorithm(collective, text);
}

bine_decision_t bine_argument_decide(const bine_algorithm_t *algorithm, bine_call_t *call)
{
    bine_decision_t decision =
        &bine_auto == algorithm ? bine_default(call) : (bine_decision_t){.algorithm = algorithm};
    bine_decision_apply(&decision, call);
    return decision;
}

void bine_print_decision(const bine_decision_t *decision)
{
    printf("auto chooses %s", decision->algorithm->name);
    if (0 != decision->radix) {
        printf(" with radix %d", decision->radix);
    }
    printf(": %s\n", decision->why);
}
