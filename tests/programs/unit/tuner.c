/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * usage: tuner SCENE SEED
 *            lets the tuners of 7 ranks learn from made-up times, and prints what they did
 *        tuner candidates
 *            verifies every candidate on several layouts, and prints how many there were
 */

#include "tools/analysis/cases.h"
#include "tools/analysis/dice.h"
#include "tools/analysis/verify.h"
#include "core/select/tuner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RANKS 7
#define CALL_NS 10000.0

#define REQUIRE(condition)                                                                         \
    if (!(condition)) {                                                                            \
        fprintf(stderr, "FAILED line %d: %s\n", __LINE__, #condition);                             \
        exit(EXIT_FAILURE);                                                                        \
    }

typedef struct scene_t {
    const char *name;
    int calls;
    double noise;      /* a call takes up to this fraction longer */
    double gain;       /* of the one good candidate; any other takes 1.5 times the default's time */
    double lateness;   /* a random rank comes up to this many calls' times late */
    double idleness;   /* and all ranks compute so long between calls */
    int change_at;     /* from this call on, the good candidate is the slowest */
    int extra_call_at; /* rank 3 alone makes another call */
    bool keeps_order;
    bool hides_work; /* the other candidates spend most of their time before the last start */
} scene_t;

static const scene_t scenes[] = {
    {"gain", 1000, 0.2, .gain = 2},
    {"no-gain", 1000, 0.2, .gain = 0.95},
    {"late-ranks", 1000, 0.2, 2, .lateness = 50},
    {"cold", 1000, 0.2, 2, .idleness = 1000},
    {"change", 4000, 0.2, 2, .change_at = 1000},
    {"disagreement", 1000, 0.2, 2, .extra_call_at = 2},
    {"brackets", 1000, 0.2, 2, .keeps_order = true},
    {"hidden-work", 1000, 0.2, 2, .hides_work = true},
};

static bine_topology_t *layout(int size, int ranks_per_node, int nodes_per_group)
{
    bine_location_t places[16] = {0};
    for (int rank = 0; rank < size; ++rank) {
        places[rank].keys[BINE_NODE] = (uint64_t) (rank / ranks_per_node);
        places[rank].keys[BINE_GROUP] = (uint64_t) (rank / ranks_per_node / nodes_per_group);
    }
    bine_topology_t *topology = bine_topology_create(size, places);
    REQUIRE(NULL != topology);
    return topology;
}

static double fraction(bine_dice_t *dice)
{
    return bine_roll(dice, 1000) / 1000.0;
}

static uint64_t agree(bine_tuner_t **tuners, const uint64_t *clocks, double now)
{
    uint64_t maxima[BINE_MOST_AGREED_WORDS] = {0};
    int counts[RANKS];
    for (int rank = 0; rank < RANKS; ++rank) {
        uint64_t words[BINE_MOST_AGREED_WORDS];
        counts[rank] = bine_tuner_propose(tuners[rank], 0, clocks[rank] + (uint64_t) now, words);
        REQUIRE(counts[rank] == counts[0] && counts[0] <= BINE_MOST_AGREED_WORDS);
        for (int i = 0; i < counts[0]; ++i) {
            maxima[i] = words[i] > maxima[i] ? words[i] : maxima[i];
        }
    }
    uint64_t intervals[RANKS];
    for (int rank = 0; rank < RANKS; ++rank) {
        intervals[rank] = bine_tuner_conclude(
            tuners[rank], maxima, clocks[rank] + (uint64_t) (now + CALL_NS), &(bine_finding_t){0});
        REQUIRE(intervals[rank] == intervals[0] && intervals[0] > 0);
    }
    return intervals[0];
}

static void play(const scene_t *scene, int seed)
{
    bine_topology_t *topology = layout(RANKS, 1, RANKS);
    bine_call_t call = {.collective = BINE_ALLREDUCE,
                        .size = RANKS,
                        .count = 49152,
                        .unit_bytes = 1,
                        .commutative = true,
                        .topology = topology};
    int good = bine_algorithm_by_name(BINE_ALLREDUCE, "knomial")->number;
    bine_dice_t dice = {.seed = seed};
    bine_tuner_t *tuners[RANKS];
    uint64_t clocks[RANKS]; /* no two agree */
    for (int rank = 0; rank < RANKS; ++rank) {
        clocks[rank] = (uint64_t) bine_roll(&dice, 1000) * 1000000000;
        tuners[rank] = bine_tuner_create(&call, clocks[rank], false);
    }
    double now = 0;
    double spent = 0;
    int others = 0;
    uint64_t due = BINE_FIRST_INTERVAL;
    for (int number = 1; number <= scene->calls; ++number) {
        if (0 == --due) {
            due = agree(tuners, clocks, now);
            now += CALL_NS;
            spent += 1;
        }
        if (number == scene->extra_call_at) {
            bine_tuner_next(tuners[3], bine_tuner_find_or_add(tuners[3], &call, true));
        }
        bine_series_t *series[RANKS];
        bine_candidate_t chosen[RANKS];
        for (int rank = 0; rank < RANKS; ++rank) {
            series[rank] = bine_tuner_find_or_add(tuners[rank], &call, scene->keeps_order);
            chosen[rank] = bine_tuner_next(tuners[rank], series[rank]);
            REQUIRE(bine_candidates_equal(&chosen[rank], &chosen[0]));
        }
        bool has_other_plan = BINE_AUTO != chosen->algorithm || BINE_AS_MODELLED != chosen->bound;
        bool has_changed = 0 != scene->change_at && number >= scene->change_at;
        double time = !has_other_plan             ? 1
                      : good != chosen->algorithm ? 1.5
                      : has_changed               ? 4
                                                  : 1 / scene->gain;
        others += has_other_plan;
        spent += time;

        int late = bine_roll(&dice, RANKS);
        double last_start = now + CALL_NS * scene->lateness * fraction(&dice);
        double end = last_start + CALL_NS * time * (1 + scene->noise * fraction(&dice));
        if (scene->hides_work && has_other_plan && good != chosen->algorithm) {
            last_start += 0.9 * (end - last_start);
        }
        for (int rank = 0; rank < RANKS; ++rank) {
            if (bine_latest_call_is_due(&series[rank]->count)) {
                bine_tuner_record(tuners[rank], series[rank], call.count,
                                  clocks[rank] + (uint64_t) (rank == late ? last_start : now),
                                  clocks[rank] + (uint64_t) end);
            }
        }
        now = end + CALL_NS * scene->idleness;
        if (number == 200 - BINE_UNTUNED_CALLS || number == scene->calls) {
            const bine_algorithm_t *holder =
                bine_algorithm_by_number(BINE_ALLREDUCE, series[0]->holder.algorithm);
            printf("%s %.3f %.3f %d\n", NULL == holder ? "auto" : holder->name, series[0]->gain,
                   spent / number, others);
        }
    }
    for (int rank = 0; rank < RANKS; ++rank) {
        bine_tuner_free(tuners[rank]);
    }
    free(topology);
}

static void verify(bine_case_t a_case, const bine_candidate_t *candidate)
{
    bine_decision_t decision = bine_candidate_decide(&a_case.call, candidate);
    bine_decision_apply(&decision, &a_case.call);
    bine_call_t *calls = bine_case_calls(&a_case);
    bine_fault_t fault;
    REQUIRE(NULL != calls && NULL == bine_constraint_broken(decision.algorithm, calls));
    if (!bine_verify(calls, decision.algorithm->build, false, &fault)) {
        fprintf(stderr, "FAILED %s by %s, bound %d: ", bine_collective_name(calls->collective),
                decision.algorithm->name, (int) candidate->bound);
        bine_case_print(&a_case, stderr);
        exit(EXIT_FAILURE);
    }
    free(calls);
}

static int verify_candidates(bine_case_t a_case)
{
    bine_candidate_t algorithms[BINE_MOST_CANDIDATES];
    bine_candidate_t segments[BINE_MOST_CANDIDATES];
    int verified = 0;
    int count =
        bine_has_candidates(&a_case.call) ? bine_algorithm_candidates(&a_case.call, algorithms) : 0;
    for (int i = 0; i < count; ++i) {
        for (int j = bine_segment_candidates(&a_case.call, algorithms[i], segments); j > 0;
             --j, ++verified) {
            verify(a_case, &segments[j - 1]);
        }
    }
    return verified;
}

static void verify_all_candidates(void)
{
    static const int shapes[][3] = {{2, 1, 2}, {3, 1, 3},  {7, 1, 7},   {7, 1, 3},
                                    {8, 2, 4}, {11, 3, 2}, {16, 1, 16}, {16, 4, 4}};
    int verified = 0;
    for (size_t i = 0; i < sizeof(shapes) / sizeof(shapes[0]); ++i) {
        int size = shapes[i][0];
        bine_topology_t *topology = layout(size, shapes[i][1], shapes[i][2]);
        for (bine_collective_t collective = 0; collective < BINE_COLLECTIVE_COUNT; ++collective) {
            for (size_t bytes = 8; bytes <= (size_t) 64 << 20; bytes *= 5) {
                bine_case_t a_case = bine_case_in_blocks(
                    collective, size, bine_collective_has_root(collective) ? size / 2 : 0, bytes);
                a_case.call.topology = topology;
                verified += verify_candidates(a_case);
            }
        }
        free(topology);
    }
    printf("%d\n", verified);
}

int main(int argc, char **argv)
{
    if (2 == argc && 0 == strcmp(argv[1], "candidates")) {
        verify_all_candidates();
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; 3 == argc && i < sizeof(scenes) / sizeof(scenes[0]); ++i) {
        if (0 == strcmp(argv[1], scenes[i].name)) {
            play(&scenes[i], (int) strtol(argv[2], NULL, 10));
            return EXIT_SUCCESS;
        }
    }
    fputs("usage: tuner SCENE SEED | tuner candidates\n", stderr);
    return 2;
}
