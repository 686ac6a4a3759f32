/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/program/writer.h"

#include "core/plan/arithmetic.h"
#include "core/plan/array.h"

#include <stdlib.h>

/* A value of `uses` packs two indices: the last writer, and the head of the list of readers. */
#define UNUSED UINT64_MAX

static uint64_t use_of(int writer, int readers)
{
    return (uint64_t) (uint32_t) writer << 32 | (uint32_t) readers;
}

static int writer_of(uint64_t use)
{
    return (int) (uint32_t) (use >> 32);
}

static int readers_of(uint64_t use)
{
    return (int) (uint32_t) use;
}

bool bine_writer_begin(bine_writer_t *writer, bine_program_t *program)
{
    writer->program = program;
    writer->reader_count = 0;
    writer->turns[0] = writer->turns[1] = 0;
    writer->last_fence = BINE_NO_INDEX;
    writer->out_of_memory = false;
    program->action_count = 0;
    program->follower_count = 0;
    program->longest_message = 0;
    program->last_message = BINE_NO_INDEX;
    program->publication_count = 0;
    return bine_intervals_reset(&writer->uses, UNUSED)
           && bine_intervals_reset(&writer->channels, UNUSED);
}

void bine_writer_free(bine_writer_t *writer)
{
    bine_intervals_free(&writer->uses);
    bine_intervals_free(&writer->channels);
    free(writer->readers);
    *writer = (bine_writer_t){0};
}

bool bine_writer_succeeded(const bine_writer_t *writer)
{
    return !writer->out_of_memory && !writer->uses.out_of_memory && !writer->channels.out_of_memory;
}

static void wait_for(bine_writer_t *writer, int index, int earlier)
{
    bine_program_t *program = writer->program;
    /* What came before the last fence is covered by waiting for the fence. */
    if (BINE_NO_INDEX == earlier || earlier == index || earlier < writer->last_fence) {
        return;
    }
    bine_action_t *awaited = &program->actions[earlier];
    int last = awaited->last_follower;
    if (BINE_NO_INDEX != last && program->followers[last].action == index) {
        return;
    }
    if (!BINE_RESERVE(program->followers, program->follower_capacity,
                      program->follower_count + 1)) {
        writer->out_of_memory = true;
        return;
    }
    int link = (int) program->follower_count++;
    program->followers[link] = (bine_link_t){index, BINE_NO_INDEX};
    *(BINE_NO_INDEX == last ? &awaited->first_follower : &program->followers[last].next) = link;
    awaited->last_follower = link;
    program->actions[index].waits++;
}

static void note_read(bine_writer_t *writer, int index, bine_address_t start, size_t length)
{
    bine_intervals_t *uses = &writer->uses;
    for (int i = bine_intervals_cut(uses, start, start + length);
         uses->at[i].start < start + length; i = uses->at[i].next) {
        uint64_t use = uses->at[i].value;
        wait_for(writer, index, writer_of(use));
        if (!BINE_RESERVE(writer->readers, writer->reader_capacity, writer->reader_count + 1)) {
            writer->out_of_memory = true;
            return;
        }
        writer->readers[writer->reader_count] = (bine_link_t){index, readers_of(use)};
        uses->at[i].value = use_of(writer_of(use), (int) writer->reader_count++);
    }
}

static void note_write(bine_writer_t *writer, int index, bine_address_t start, size_t length)
{
    bine_intervals_t *uses = &writer->uses;
    for (int i = bine_intervals_cut(uses, start, start + length);
         uses->at[i].start < start + length; i = uses->at[i].next) {
        uint64_t use = uses->at[i].value;
        wait_for(writer, index, writer_of(use));
        for (int link = readers_of(use); BINE_NO_INDEX != link; link = writer->readers[link].next) {
            wait_for(writer, index, writer->readers[link].action);
        }
        uses->at[i].value = use_of(index, BINE_NO_INDEX);
    }
}

static void note_message(bine_writer_t *writer, int index)
{
    bine_action_t *actions = writer->program->actions;
    uint64_t key = 2 * (uint64_t) actions[index].peer + (BINE_DO_SEND == actions[index].verb);
    int channel = bine_intervals_cut(&writer->channels, key, key + 1);
    int earlier = writer_of(writer->channels.at[channel].value);
    writer->channels.at[channel].value = use_of(index, BINE_NO_INDEX);
    if (earlier <= writer->last_fence) {
        return;
    }

    actions[index].previous_message = earlier;
    actions[index].waits++;
    actions[earlier].next_message = index;
    bool goes_alone =
        BINE_DO_SEND == actions[index].verb && actions[index].length > writer->longest_queued_send;
    for (int i = 1; i < writer->window && !goes_alone && BINE_NO_INDEX != earlier; ++i) {
        earlier = actions[earlier].previous_message;
    }
    wait_for(writer, index, earlier);
}

void bine_writer_limit(bine_writer_t *writer, int most)
{
    if (writer->out_of_memory) {
        return;
    }
    int index = (int) writer->program->action_count - 1;
    bool sends = BINE_DO_SEND == writer->program->actions[index].verb;
    int turn = writer->turns[sends]++;
    int *ring = writer->in_turn[sends];
    wait_for(writer, index,
             turn < most ? BINE_NO_INDEX : ring[(turn - most) % BINE_MOST_OUTSTANDING]);
    ring[turn % BINE_MOST_OUTSTANDING] = index;
}

static void note_repeat(bine_program_t *program, bine_action_t *action, bine_action_t *previous)
{
    if (BINE_DO_SEND == action->verb && BINE_DO_SEND == previous->verb
        && action->from == previous->from && action->length == previous->length) {
        if (0 == previous->publication) {
            previous->publication = ++program->publication_count;
        }
        action->publication = previous->publication;
    }
}

void bine_writer_add(bine_writer_t *writer, bine_action_t action)
{
    bine_program_t *program = writer->program;
    if (!BINE_RESERVE(program->actions, program->action_capacity, program->action_count + 1)) {
        writer->out_of_memory = true;
        return;
    }
    int index = (int) program->action_count++;
    action.waits = 0;
    action.next_message = action.previous_message = BINE_NO_INDEX;
    action.first_follower = action.last_follower = BINE_NO_INDEX;
    program->actions[index] = action;

    wait_for(writer, index, writer->last_fence);
    if (BINE_DO_FENCE == action.verb) {
        for (int earlier = writer->last_fence + 1; earlier < index; ++earlier) {
            wait_for(writer, index, earlier);
        }
        writer->last_fence = index;
        return;
    }
    if (bine_action_is_message(&action)) {
        note_message(writer, index);
        program->last_message = index;
        program->longest_message = bine_max_size(program->longest_message, action.length);
    }
    if (0 != index) {
        note_repeat(program, &program->actions[index], &program->actions[index - 1]);
    }
    if (BINE_INPUT != bine_address_buffer(action.from)) {
        note_read(writer, index, action.from, action.length);
    }
    if (BINE_INPUT != bine_address_buffer(action.with)) {
        note_read(writer, index, action.with, action.length);
    }
    if (BINE_INPUT != bine_address_buffer(action.to)) {
        note_write(writer, index, action.to, action.length);
    }
}

static void close_gaps(const bine_intervals_t *gaps, bine_address_t *address)
{
    if (BINE_SCRATCH == bine_address_buffer(*address)) {
        *address -= gaps->at[bine_intervals_find(gaps, *address)].value;
    }
}

size_t bine_writer_scratch_units(bine_writer_t *writer, bool compact)
{
    bine_intervals_t *uses = &writer->uses;
    size_t units = 0;
    for (int i = bine_intervals_find(uses, bine_address(BINE_SCRATCH, 0));
         uses->at[i].start < bine_address(BINE_BOUNCE, 0); i = uses->at[i].next) {
        bine_interval_t *interval = &uses->at[i];
        if (UNUSED != interval->value) {
            if (compact) {
                interval->value = bine_address_offset(interval->start) - units;
            }
            units += uses->at[interval->next].start - interval->start;
        }
    }

    for (size_t i = 0; compact && 0 != units && i < writer->program->action_count; ++i) {
        close_gaps(uses, &writer->program->actions[i].from);
        close_gaps(uses, &writer->program->actions[i].with);
        close_gaps(uses, &writer->program->actions[i].to);
    }
    return units;
}
