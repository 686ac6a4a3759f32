/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/matrix_options.h"

#include "mpi/expect.h"

#include <fnmatch.h>
#include <getopt.h>
#include <string.h>

/* Long enough that each block of 17 needs a rendezvous. */
#define LONG_BYTES 90000

static const char usage[] =
    "  --collectives LIST  such as bcast,reduce* (default: all)\n"
    "  --algorithms LIST   such as auto,bine_* (default: the whole registry, without auto)\n"
    "  --forms LIST        of blocking,nonblocking,persistent (default: blocking)\n"
    "  --sizes LIST        communicator sizes, such as 1-4,16 (default: 1 to RANKS)\n"
    "  --grids LIST        instead of sizes: Cartesian shapes, such as 5,2px3 (p: periodic)\n"
    "  --shuffle           deal the ranks to the communicators out of order\n"
    "  --thin N            run one case in N\n"
    "  --seed N            draw other roots, data and types\n"
    "  --long-bytes N      the length of the long vectors (default: 90000)\n"
    "  --lenient           run only the cases that break a constraint, without strict mode\n"
    "  --warm              warm communicators up, and repeat cases under auto\n"
    "  --pending           keep point-to-point traffic pending during the calls\n"
    "  --verbose           print each case before it runs\n";

static void exit_with_usage(const char *allowed)
{
    fprintf(stderr, "Of these options, this program takes %s:\n%s", allowed, usage);
    exit(2);
}

static bool parse_forms(const char *list, matrix_options_t *options)
{
    static const char *const names[FORM_COUNT] = {"blocking", "nonblocking", "persistent"};
    options->form_count = 0;
    for (int form = 0; form < FORM_COUNT; ++form) {
        if (list_has_name(list, names[form])) {
            options->forms[options->form_count++] = (form_t) form;
        }
    }
    char item[MAX_ITEM];
    int items = 0;
    while (NULL != list && list_next_item(&list, item)) {
        ++items;
    }
    return items > 0 && items == options->form_count;
}

matrix_options_t matrix_options_parse(int argc, char **argv, const char *allowed)
{
    static const struct option known[] = {
        {"collectives", required_argument, NULL, 'c'}, {"algorithms", required_argument, NULL, 'a'},
        {"sizes", required_argument, NULL, 'p'},       {"thin", required_argument, NULL, 't'},
        {"seed", required_argument, NULL, 's'},        {"lenient", no_argument, NULL, 'l'},
        {"verbose", no_argument, NULL, 'v'},           {"grids", required_argument, NULL, 'g'},
        {"shuffle", no_argument, NULL, 'u'},           {"long-bytes", required_argument, NULL, 'b'},
        {"forms", required_argument, NULL, 'f'},       {"warm", no_argument, NULL, 'w'},
        {"pending", no_argument, NULL, 'e'},           {NULL, 0, NULL, 0},
    };
    matrix_options_t options = {
        .forms = {FORM_BLOCKING}, .form_count = 1, .thin = 1, .long_bytes = LONG_BYTES};
    int letter = 0;
    int index = 0;
    while (-1 != (letter = getopt_long(argc, argv, "", known, &index))) {
        switch (list_has_name(allowed, known[index].name) ? letter : '?') {
        case 'f':
            if (!parse_forms(optarg, &options)) {
                exit_with_usage(allowed);
            }
            break;
        case 'w':
            options.warm = true;
            break;
        case 'e':
            options.pending = true;
            break;
        case 'c':
            options.collectives = optarg;
            break;
        case 'a':
            options.algorithms = optarg;
            break;
        case 'p':
            options.sizes = optarg;
            break;
        case 'g':
            options.grids = optarg;
            break;
        case 'u':
            options.shuffle = true;
            break;
        case 't':
            options.thin = number_from(optarg);
            break;
        case 's':
            options.seed = number_from(optarg);
            break;
        case 'b':
            options.long_bytes = number_from(optarg);
            break;
        case 'l':
            options.lenient = true;
            break;
        case 'v':
            options.verbose = true;
            break;
        default:
            exit_with_usage(allowed);
        }
    }
    if (optind < argc || options.thin < 1) {
        exit_with_usage(allowed);
    }
    return options;
}

bool list_next_item(const char **list, char item[MAX_ITEM])
{
    int length = (int) strcspn(*list, ",");
    snprintf(item, MAX_ITEM, "%.*s", length, *list);
    *list += length + (',' == (*list)[length]);
    return length > 0;
}

bool list_has_name(const char *list, const char *name)
{
    char pattern[MAX_ITEM];
    while (NULL != list && list_next_item(&list, pattern)) {
        if (0 == fnmatch(pattern, name, 0)) {
            return true;
        }
    }
    return NULL == list;
}

bool list_has_number(const char *list, int number)
{
    char range[MAX_ITEM];
    while (NULL != list && list_next_item(&list, range)) {
        char *last = strchr(range, '-');
        if (NULL != last) {
            *last++ = '\0';
        }
        if (number_from(range) <= number && number <= number_from(NULL != last ? last : range)) {
            return true;
        }
    }
    return NULL == list;
}
