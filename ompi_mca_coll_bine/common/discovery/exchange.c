/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/discovery/exchange.h"

/* Sends to the member `distance` below, and receives from the one as far above. */
static int shift(const void *from, void *to, size_t count, bine_host_type_t *type,
                 const bine_team_t *team, int64_t distance, bine_host_comm_t *comm)
{
    int above = bine_team_rank(team, (int) ((team->me + distance) % team->size));
    int below = bine_team_rank(team, (int) ((team->me - distance + team->size) % team->size));
    return bine_host_shift(from, to, count, type, below, above, comm);
}

int bine_exchange_among(const bine_team_t *team, uint64_t *words, int count, bine_host_comm_t *comm)
{
    for (int64_t distance = 1; distance < team->size; distance *= 2) {
        uint64_t received[BINE_MAX_EXCHANGED_WORDS];
        int error = shift(words, received, (size_t) count, BINE_HOST_UINT64, team, distance, comm);
        if (BINE_SUCCESS != error) {
            return error;
        }
        for (int i = 0; i < count; ++i) {
            words[i] = received[i] > words[i] ? received[i] : words[i];
        }
    }
    return BINE_SUCCESS;
}

int bine_exchange_records(void *records, size_t record_bytes, bine_host_comm_t *comm)
{
    bine_team_t all = bine_exchange_team(comm);
    int64_t size = all.size;
    int error = BINE_SUCCESS;
    for (int64_t held = 1; held < size && BINE_SUCCESS == error; held *= 2) {
        size_t count = (size_t) (held < size - held ? held : size - held);
        error = shift(records, (char *) records + (size_t) held * record_bytes,
                      count * record_bytes, BINE_HOST_BYTE, &all, held, comm);
    }
    return error;
}

int bine_exchange_memory_verdict(bool has_enough, bine_host_comm_t *comm)
{
    uint64_t is_short = !has_enough;
    int error = bine_exchange_maxima(&is_short, 1, comm);
    return BINE_SUCCESS == error && (!has_enough || is_short) ? BINE_NO_MEMORY : error;
}
