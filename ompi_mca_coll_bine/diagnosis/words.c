/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/words.h"

#include <stdlib.h>
#include <string.h>

#define SHOWN_RANGES 4
#define SHOWN_HOSTS 4
/* Looking up a rank's host may ask the launcher, so only this many are looked up. */
#define MOST_LOOKUPS 256

typedef struct bine_rank_range_t range_t;

bine_name_t bine_name(const char *text)
{
    bine_name_t name = {""};
    for (size_t i = 0; i + 1 < sizeof(name.text) && '\0' != text[i]; ++i) {
        name.text[i] = (char) ((unsigned char) text[i] < ' ' || 0x7f == text[i] ? '?' : text[i]);
    }
    return name;
}

bine_name_t bine_function_name(bine_function_t function)
{
    const char *lower = BINE_FINALIZE == function
                            ? "finalize"
                            : bine_form_name((bine_collective_t) ((function - 1) / BINE_FORM_COUNT),
                                             (bine_form_t) ((function - 1) % BINE_FORM_COUNT));
    bine_name_t name;
    snprintf(name.text, sizeof(name.text), "MPI_%c%s", lower[0] - 'a' + 'A', lower + 1);
    return name;
}

/* Appends a range that lies above all that the set has, if there is room. */
static void append_range(bine_ranks_t *set, range_t range)
{
    if (0 != set->range_count && set->ranges[set->range_count - 1].last + 1 == range.first) {
        set->ranges[set->range_count - 1].last = range.last;
    } else if (set->range_count < BINE_KEPT_RANGES) {
        set->ranges[set->range_count++] = range;
    }
}

void bine_ranks_merge(bine_ranks_t *set, const bine_ranks_t *other)
{
    if (0 == other->count) {
        return;
    }
    bine_ranks_t both = {.count = set->count + other->count};
    for (int i = 0, j = 0; i < set->range_count || j < other->range_count;) {
        bool takes_own = j == other->range_count
                         || (i < set->range_count && set->ranges[i].first < other->ranges[j].first);
        append_range(&both, takes_own ? set->ranges[i++] : other->ranges[j++]);
    }
    *set = both;
}

void bine_ranks_add(bine_ranks_t *set, int rank)
{
    bine_ranks_merge(set, &(bine_ranks_t){1, 1, {{rank, rank}}});
}

static void print_hosts(FILE *stream, const bine_ranks_t *set, bine_host_comm_t *comm)
{
    bine_name_t hosts[SHOWN_HOSTS + 1];
    int host_count = 0;
    int seen = 0;
    for (const range_t *range = set->ranges; range < set->ranges + set->range_count; ++range) {
        for (int rank = range->first;
             rank <= range->last && seen < MOST_LOOKUPS && host_count <= SHOWN_HOSTS;
             ++rank, ++seen) {
            bine_host_node_name(comm, rank, hosts[host_count].text);
            int same = 0;
            while (0 != strcmp(hosts[same].text, hosts[host_count].text)) {
                ++same;
            }
            host_count += same == host_count;
        }
    }
    bool may_have_more = host_count > SHOWN_HOSTS || seen < set->count;
    fputs(1 == host_count && !may_have_more ? "host" : "hosts", stream);
    for (int i = 0; i < host_count && i < SHOWN_HOSTS; ++i) {
        fprintf(stream, "%s %s", 0 == i ? "" : ",", bine_name(hosts[i].text).text);
    }
    fputs(may_have_more ? ", ..." : "", stream);
}

void bine_ranks_print(FILE *stream, const bine_ranks_t *set, bine_host_comm_t *comm)
{
    fputs(1 == set->count ? "rank " : "ranks ", stream);
    int rest = set->count;
    for (int i = 0; i < set->range_count && i < SHOWN_RANGES; ++i) {
        range_t range = set->ranges[i];
        rest -= range.last - range.first + 1;
        fprintf(stream, "%s%d", 0 == i ? "" : 0 == rest ? " and " : ", ", range.first);
        if (range.last != range.first) {
            fprintf(stream, "-%d", range.last);
        }
    }
    if (0 != rest) {
        fprintf(stream, " and %d more", rest);
    }
    if (NULL != comm) {
        int first = set->ranges[0].first;
        fputs(" (", stream);
        print_hosts(stream, set, comm);
        if (1 == set->count && bine_world_rank_of(comm, first) != first) {
            fprintf(stream, ", rank %d of MPI_COMM_WORLD", bine_world_rank_of(comm, first));
        }
        fputc(')', stream);
    }
}

void bine_rank_print(FILE *stream, int rank, bine_host_comm_t *comm)
{
    bine_ranks_print(stream, &(bine_ranks_t){1, 1, {{rank, rank}}}, comm);
}

void bine_show_written(const char *topic, void (*write)(FILE *stream, const void *subject),
                       const void *subject)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (NULL != stream) {
        write(stream, subject);
        fclose(stream);
    }
    bine_show_help(topic, NULL == text ? "  There is no memory left for the details." : text);
    free(text);
}
