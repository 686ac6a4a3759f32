/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The command line, and the values in it. Bad input ends the program with a message. */

#ifndef BINE_TOOLS_CLI_ARGUMENTS_H
#define BINE_TOOLS_CLI_ARGUMENTS_H

#include "core/select/constraints.h"
#include "core/select/decision.h"

#define BINE_EXIT_USAGE 2
#define BINE_MAX_WORDS 2

/* A set of collectives that holds them all. */
#define BINE_EVERY_COLLECTIVE (BINE_BIT(BINE_COLLECTIVE_COUNT) - 1)

typedef enum bine_option_t {
    BINE_OPTION_ALGORITHM,
    BINE_OPTION_ALLOCATIONS,
    BINE_OPTION_BASELINE,
    BINE_OPTION_BUDGET,
    BINE_OPTION_BY_LEVEL,
    BINE_OPTION_BYTES,
    BINE_OPTION_COLLECTIVE,
    BINE_OPTION_CSV,
    BINE_OPTION_DOT,
    BINE_OPTION_GROUPS,
    BINE_OPTION_HELP,
    BINE_OPTION_HOSTS,
    BINE_OPTION_JSON,
    BINE_OPTION_LAUNCHER,
    BINE_OPTION_LEVEL,
    BINE_OPTION_NODE,
    BINE_OPTION_OUTPUT,
    BINE_OPTION_PICO,
    BINE_OPTION_RADIX,
    BINE_OPTION_RANK,
    BINE_OPTION_RANKS,
    BINE_OPTION_RANKS_PER_NODE,
    BINE_OPTION_ROOT,
    BINE_OPTION_SEED,
    BINE_OPTION_TAG,
    BINE_OPTION_TOPOLOGY_FILE,
    BINE_OPTION_TORUS,
    BINE_OPTION_COUNT
} bine_option_t;

/* What is absent is NULL. An option without a value is "". */
typedef struct bine_command_line_t {
    const char *words[BINE_MAX_WORDS];
    const char *options[BINE_OPTION_COUNT];
} bine_command_line_t;

/* Reads what follows the command's name, argv[0]. `options` is the set that the command takes. */
bine_command_line_t bine_command_line_read(int argc, char **argv, int max_words, unsigned options);

_Noreturn void bine_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

_Noreturn void bine_refuse_call(const bine_algorithm_t *algorithm, const bine_constraint_t *broken);

const char *bine_option_name(bine_option_t option);

/* Which of a set of options that exclude each other is there, or BINE_OPTION_COUNT. */
bine_option_t bine_argument_one_of(const bine_command_line_t *arguments, unsigned options);

/* Ends the program if `option` is there without any of the set `others`, which are `named`. */
void bine_argument_needs(const bine_command_line_t *arguments, bine_option_t option,
                         unsigned others, const char *named);

/* The value of an option, from `least` to `most`, or `absent`. */
int bine_argument_number(const bine_command_line_t *arguments, bine_option_t option, int least,
                         int most, int absent);

/* Sets chosen[n] for each n in the option's value, such as "1-16,100". All are 1 to `most`. */
void bine_argument_numbers(const bine_command_line_t *arguments, bine_option_t option, int most,
                           bool *chosen);

/* The value of --bytes, from `least` to `most`, or `absent`. */
size_t bine_argument_bytes(const bine_command_line_t *arguments, uint64_t least, uint64_t most,
                           size_t absent);

/* The value of --root, or 0. */
int bine_argument_root(const bine_command_line_t *arguments, bine_collective_t collective,
                       int size);

/* The value of --radix, or 0. `algorithm` is the only one in question, or NULL. */
int bine_argument_radix(const bine_command_line_t *arguments, const bine_algorithm_t *algorithm);

bine_collective_t bine_argument_collective(const char *text);

/* The algorithm with this name or number, or NULL. */
const bine_algorithm_t *bine_argument_algorithm(bine_collective_t collective, const char *text);

/* Stands for what `auto` chooses, and has no builder. */
extern const bine_algorithm_t bine_auto;

/* One of the collective's algorithms, or `auto`. Any other name ends the program. */
const bine_algorithm_t *bine_argument_algorithm_or_auto(bine_collective_t collective,
                                                        const char *text);

/* Resolves `auto` to an algorithm, and gives the call the radix and segment size that it chose. */
bine_decision_t bine_argument_decide(const bine_algorithm_t *algorithm, bine_call_t *call);

/* A line on what `auto` has chosen, and why. */
void bine_print_decision(const bine_decision_t *decision);

/* Ends the program unless one of a set of collectives has this algorithm. */
void bine_argument_require_algorithm(unsigned collectives, const char *text);

#endif
