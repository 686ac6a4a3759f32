/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine-probe`: finds a network's groups by timing it, or the parameters of its cost model. */

#include "core/site/hostlist.h"
#include "tools/probe/grouping.h"
#include "tools/probe/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXIT_USAGE 2

typedef char name_t[BINE_MAX_HOST_NAME + 1];

static const char help[] =
    "Usage: mpirun --map-by ppr:1:node bine-probe > FILE\n"
    "  or:  mpirun --map-by ppr:2:node bine-probe --model > FILE\n"
    "Find the groups of a network by timing it, and print them for coll_bine_topology_file.\n\n"
    "It times one pair of hosts at a time, so the network should be quiet. If it finds no\n"
    "structure, it says so, and the file has only comments.\n\n"
    "  --model            instead, measure the latency, overhead, bandwidth and eager limit in a\n"
    "                     node and between two, and print them for mpirun --tune\n"
    "  --help, --version\n\n"
    "Exit status: 0 with or without structure, 1 on a failure, 2 on bad usage.\n";

static bool print_groups(const probe_groups_t *groups, name_t *names, int hosts)
{
    printf("# bine-probe timed %zu of the %lld pairs of %d hosts.\n", groups->pairs,
           (long long) hosts * (hosts - 1) / 2, hosts);
    if (0 == groups->levels) {
        puts("# It found no structure.");
        fprintf(stderr, "bine-probe: found no structure among %d hosts\n", hosts);
    }
    for (int level = 0; level < groups->levels; ++level) {
        printf("# In a group of column %d, a %s trip takes under %.1f us.\n", level + 2,
               PROBE_LONG == groups->signal ? "long" : "short", groups->limits[level] * 1e6);
    }
    for (int host = 0; 0 != groups->levels && host < hosts; ++host) {
        fputs(names[host], stdout);
        for (int level = 0; level < groups->levels; ++level) {
            printf(" with-%s", names[groups->firsts[level][host]]);
        }
        putchar('\n');
    }
    if (0 != fflush(stdout)) {
        perror("bine-probe: cannot write the output");
    }
    return !ferror(stdout);
}

static bool probe(MPI_Comm hosts)
{
    int own;
    int count;
    MPI_Comm_rank(hosts, &own);
    MPI_Comm_size(hosts, &count);
    name_t name = "";
    name_t *names = calloc(0 == own ? (size_t) count : 1, sizeof(name_t));
    if (NULL == names || 0 != gethostname(name, sizeof(name) - 1)) {
        perror("bine-probe");
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        abort();
    }
    MPI_Gather(name, sizeof(name), MPI_CHAR, names, sizeof(name), MPI_CHAR, 0, hosts);
    bool has_printed = true;
    if (0 == own) {
        probe_groups_t groups = probe_find_groups(hosts);
        probe_dismiss(hosts);
        has_printed = print_groups(&groups, names, count);
        for (int level = 0; level < BINE_NETWORK_LEVELS; ++level) {
            free(groups.firsts[level]);
        }
    } else {
        probe_serve(hosts);
    }
    free(names);
    return has_printed;
}

static bool probe_groups(void)
{
    MPI_Comm node;
    MPI_Comm hosts;
    int node_rank;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &node_rank);
    MPI_Comm_split(MPI_COMM_WORLD, 0 == node_rank ? 0 : MPI_UNDEFINED, 0, &hosts);
    MPI_Comm_free(&node);
    bool has_succeeded = true;
    if (0 == node_rank) {
        has_succeeded = probe(hosts);
        MPI_Comm_free(&hosts);
    }
    return has_succeeded;
}

int main(int argc, char **argv)
{
    bool measures_model = argc > 1 && 0 == strcmp(argv[1], "--model");
    if (argc > 1 + measures_model) {
        const char *word = argv[1 + measures_model];
        bool is_version = 0 == strcmp(word, "--version");
        if (!is_version && 0 != strcmp(word, "--help") && 0 != strcmp(word, "-h")) {
            fprintf(stderr, "bine-probe: unexpected '%s'; see 'bine-probe --help'\n", word);
            return EXIT_USAGE;
        }
        fputs(is_version ? "bine-probe " BINE_VERSION "\n" : help, stdout);
        return EXIT_SUCCESS;
    }
    MPI_Init(&argc, &argv);
    bool has_succeeded = measures_model ? probe_print_model() : probe_groups();
    MPI_Request end;
    MPI_Ibarrier(MPI_COMM_WORLD, &end);
    probe_wait(&end);
    MPI_Finalize();
    return has_succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
