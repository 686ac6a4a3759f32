/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine list`: the registry as a table, as JSON, or as PICO's descriptors. */

#include "core/plan/arithmetic.h"
#include "tools/cli/catalogue.h"
#include "tools/cli/commands.h"
#include "tools/cli/json.h"
#include "tools/cli/pico.h"
#include "tools/cli/question.h"
#include "tools/cli/ranking.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_RANKS 64
#define DEFAULT_BYTES BINE_MIB

/* Counting takes about the square of the ranks, for every row. */
#define MOST_RANKS 4096

/* A row of the registry, with its costs if it can serve the call. */
typedef struct item_t {
    const bine_algorithm_t *algorithm;
    char needs[BINE_WORDS_CAPACITY];
    char tags[BINE_WORDS_CAPACITY];
    bool serves;
    bine_traffic_t traffic;
} item_t;

/* One collective's rows. */
typedef struct page_t {
    bine_call_t call;
    int count;
    item_t items[BINE_NUMBER_LIMIT];
} page_t;

static bool fill_page(page_t *page, const bine_call_t *call, unsigned tags)
{
    page->call = *call;
    page->count = 0;
    for (const bine_algorithm_t *row = bine_catalogue_next(call->collective, tags, NULL);
         NULL != row; row = bine_catalogue_next(call->collective, tags, row)) {
        item_t *item = &page->items[page->count++];
        *item = (item_t){.algorithm = row, .serves = NULL == bine_constraint_broken(row, call)};
        bine_catalogue_needs(call->collective, row, item->needs);
        bine_catalogue_tags(row->tags, item->tags);
        if (item->serves && !bine_traffic_count(call, row->build, &item->traffic)) {
            fputs("bine: out of memory\n", stderr);
            return false;
        }
    }
    return true;
}

/* With commas, so that a list is one field to awk. */
static void print_words(const char *words, int width)
{
    const char *text = '\0' == words[0] ? "-" : words;
    for (const char *letter = text; '\0' != *letter; ++letter) {
        putchar(' ' == *letter ? ',' : *letter);
    }
    printf("%*s", bine_max(width - (int) strlen(text), 0), "");
}

static void print_table(const page_t *page)
{
    int name_width = (int) strlen("NAME");
    int needs_width = (int) strlen("NEEDS");
    int tags_width = (int) strlen("TAGS");
    for (const item_t *item = page->items; item < page->items + page->count; ++item) {
        name_width = bine_max(name_width, (int) strlen(item->algorithm->name));
        needs_width = bine_max(needs_width, (int) strlen(item->needs));
        tags_width = bine_max(tags_width, (int) strlen(item->tags));
    }

    char text[BINE_FIGURE_CAPACITY];
    printf("%s, with costs for %s on %d ranks\n", bine_collective_name(page->call.collective),
           bine_format_bytes((double) bine_call_bytes(&page->call), text), page->call.size);
    printf("  NUMBER  %-*s  %-*s  %-*s  ROUNDS  BUSIEST RANK  DESCRIPTION\n", name_width, "NAME",
           needs_width, "NEEDS", tags_width, "TAGS");
    for (const item_t *item = page->items; item < page->items + page->count; ++item) {
        const bine_algorithm_t *row = item->algorithm;
        printf("  %6d  %-*s  ", row->number, name_width, row->name);
        print_words(item->needs, needs_width + 2);
        print_words(item->tags, tags_width + 2);
        if (item->serves) {
            printf("%6d  %12s  ", item->traffic.rounds,
                   bine_format_bytes(item->traffic.busiest_rank, text));
        } else {
            printf("%6s  %12s  ", "-", "-");
        }
        printf('\0' == row->aliases[0] ? "%s%s\n" : "%s (aliases: %s)\n", row->description,
               row->aliases);
    }
}

static void print_object(const bine_call_t *call, const item_t *item)
{
    printf("  {\"collective\": \"%s\", \"number\": %d, \"name\": ",
           bine_collective_name(call->collective), item->algorithm->number);
    bine_json_string(item->algorithm->name, stdout);
    fputs(", \"aliases\": ", stdout);
    bine_json_words(item->algorithm->aliases, stdout);
    fputs(", \"needs\": ", stdout);
    bine_json_words(item->needs, stdout);
    fputs(", \"tags\": ", stdout);
    bine_json_words(item->tags, stdout);
    fputs(", \"description\": ", stdout);
    bine_json_string(item->algorithm->description, stdout);
    if (item->serves) {
        printf(
            ", \"cost\": {\"ranks\": %d, \"bytes\": %zu, \"rounds\": %d, \"busiest_rank\": %.0f}}",
            call->size, bine_call_bytes(call), item->traffic.rounds, item->traffic.busiest_rank);
    } else {
        fputs(", \"cost\": null}", stdout);
    }
}

static void print_objects(const page_t *page, bool is_first)
{
    for (int i = 0; i < page->count; ++i) {
        fputs(is_first && 0 == i ? "[\n" : ",\n", stdout);
        print_object(&page->call, &page->items[i]);
    }
}

/* The collectives asked for that have a row with the tags. */
static unsigned read_collectives(const bine_command_line_t *arguments, unsigned tags)
{
    const char *name = arguments->words[0];
    unsigned collectives =
        NULL == name ? BINE_EVERY_COLLECTIVE : BINE_BIT(bine_argument_collective(name));
    for (bine_collective_t collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
        if (NULL == bine_catalogue_next(collective, tags, NULL)) {
            collectives &= ~BINE_BIT(collective);
        }
    }
    return collectives;
}

static bool print_list(const bine_command_line_t *arguments, unsigned collectives, unsigned tags)
{
    static page_t page;
    bine_question_t question = {
        .bytes = bine_argument_bytes(arguments, 1, BINE_MAX_TRAFFIC_BYTES, DEFAULT_BYTES),
        .radix = bine_argument_radix(arguments, NULL)};
    bine_job_layout_t layout = bine_layout_read(arguments, MOST_RANKS);
    if (0 == layout.size) {
        layout.size =
            bine_argument_number(arguments, BINE_OPTION_RANKS, 1, MOST_RANKS, DEFAULT_RANKS);
    }
    bool as_json = NULL != arguments->options[BINE_OPTION_JSON];
    bool is_first = true;
    bool filled = true;
    for (; filled && question.collective < BINE_COLLECTIVE_COUNT; ++question.collective) {
        if (!bine_collective_in(question.collective, collectives)) {
            continue;
        }
        bine_call_t call = bine_question_call(&question, &layout);
        filled = fill_page(&page, &call, tags);
        if (filled && as_json) {
            print_objects(&page, is_first);
        } else if (filled) {
            fputs(is_first ? "" : "\n", stdout);
            print_table(&page);
        }
        is_first = false;
    }
    if (filled && as_json) {
        puts(is_first ? "[]" : "\n]");
    }
    bine_network_free(&layout.network);
    return filled;
}

static int run_list(const bine_command_line_t *arguments)
{
    const char *tag = arguments->options[BINE_OPTION_TAG];
    unsigned tags = NULL == tag ? 0 : bine_catalogue_tag(tag);
    unsigned collectives = read_collectives(arguments, tags);
    if (BINE_OPTION_PICO
        != bine_argument_one_of(arguments,
                                BINE_BIT(BINE_OPTION_JSON) | BINE_BIT(BINE_OPTION_PICO))) {
        return print_list(arguments, collectives, tags) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    return bine_pico_write(arguments->options[BINE_OPTION_PICO], collectives, tags) ? EXIT_SUCCESS
                                                                                    : EXIT_FAILURE;
}

const bine_command_t bine_list_command = {
    .name = "list",
    .synopsis =
        "list [COLLECTIVE] [--tag TAG] [--ranks P | LAYOUT] [--json | --pico DIR] [OPTIONS]",
    .summary = "List the algorithms, with their numbers, constraints, tags and costs",
    .help = "A name, an alias or a number is a value for coll_bine_COLLECTIVE_algorithm.\n"
            "NEEDS says what a call must satisfy for the algorithm to serve it. The costs are\n"
            "counted from the plans: rounds with messages, and the most that a rank sends or\n"
            "receives.\n\n"
            "  --tag TAG   only algorithms with this tag, such as bine or simgrid\n"
            "  --ranks P   costs on this many ranks of one node; default: 64, at most 4096\n"
            "  --bytes N   costs for a whole vector of this size; default: 1MiB\n"
            "  --radix K   costs with this radix; default: 4\n"
            "  --json      an array with an object for each row\n"
            "  --pico DIR  write the files for PICO's runner and text interface to DIR "
            "instead\n\n" BINE_LAYOUT_HELP,
    .max_words = 1,
    .options = BINE_LAYOUT_OPTIONS | BINE_BIT(BINE_OPTION_BYTES) | BINE_BIT(BINE_OPTION_JSON)
               | BINE_BIT(BINE_OPTION_PICO) | BINE_BIT(BINE_OPTION_RADIX)
               | BINE_BIT(BINE_OPTION_RANKS) | BINE_BIT(BINE_OPTION_TAG),
    .run = run_list,
};
