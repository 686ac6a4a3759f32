/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The survey's vector follows a copy of the call's tables, so the cache compares both at once. */

#include "engine/run/survey.h"

#include "core/compose/survey.h"

#include <string.h>

static size_t words_for(size_t bytes)
{
    return (bytes + sizeof(size_t) - 1) / sizeof(size_t);
}

static const bine_algorithm_t *algorithm_for(bine_collective_t collective)
{
    static const bine_algorithm_t exchanges = {.build = bine_survey_exchange};
    static const bine_algorithm_t gathers = {.build = bine_survey_gather};
    static const bine_algorithm_t scatters = {.build = bine_survey_scatter};
    return BINE_GATHERV == collective    ? &gathers
           : BINE_SCATTERV == collective ? &scatters
                                         : &exchanges;
}

bine_entry_t *bine_survey_begin(const bine_description_t *whole, bine_memory_t *memory,
                                bine_description_t *first)
{
    bine_survey_t survey = bine_survey_of(&whole->call);
    size_t words = words_for(survey.vector_bytes);
    if (!bine_memory_reserve(memory, (whole->table_length + words) * sizeof(size_t))) {
        return NULL;
    }
    void *vector =
        memset((size_t *) memory->start + whole->table_length, 0, words * sizeof(size_t));
    bine_survey_fill(&whole->call, &survey, vector);

    *first = (bine_description_t){.call = whole->call, .layout.in_place = true, .output = vector};
    first->call.collective = BINE_ALLREDUCE;
    first->call.count = survey.vector_bytes;
    first->call.offsets = NULL;
    first->call.segment_bytes = 0;
    return bine_cache_internal(
        first, &(bine_decision_t){.algorithm = algorithm_for(whole->call.collective)});
}

bine_entry_t *bine_survey_conclude(const bine_description_t *whole, const bine_decision_t *decision,
                                   const bine_memory_t *memory, bine_description_t *second)
{
    size_t *tables =
        memcpy(memory->start, whole->call.offsets, whole->table_length * sizeof(size_t));
    *second = *whole;
    second->is_in_blocks = false;
    second->table_length += words_for(bine_survey_of(&whole->call).table_bytes);
    second->call.offsets = tables;
    second->call.survey = (const uint8_t *) (tables + whole->table_length);
    second->layout.displacements = tables + (whole->layout.displacements - whole->call.offsets);
    bine_survey_trim(&second->call, tables);
    return bine_cache_internal(second, decision);
}
