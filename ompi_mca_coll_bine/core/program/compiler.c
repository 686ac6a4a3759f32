/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * A round is compiled in passes: pass j takes segment j of every message, sends first. No message
 * waits for another of the same pass, and both ends of a message are in the same pass, so programs
 * are as free of deadlock as their plans.
 */

#include "core/program/compiler.h"

#include "core/compose/thresholds.h"
#include "core/plan/arithmetic.h"
#include "core/plan/array.h"

#include <stdlib.h>
#include <string.h>

/* About 3 MiB of program. */
#define ACTION_LIMIT 32768

/* Segments grow so that no message has more. */
#define SEGMENT_LIMIT 1024

#define QUICK_COPY_BYTES (2 * BINE_KIB)

/* Once this much bounce space is in use, the next pass starts reusing it. */
#define LEAST_BOUNCE_BYTES (64 * BINE_KIB)
#define MOST_BOUNCE_BYTES BINE_MIB

/* Between nodes the limit is higher, since reuse makes one link wait for another. */
#define MOST_NETWORK_BOUNCE_BYTES (8 * BINE_MIB)

/* An alltoall in place holds about this much of the arriving blocks at a time. */
#define SWAP_BYTES BINE_MIB
#define LONGEST_SWAP_SEGMENT_BYTES (128 * BINE_KIB)
#define SHORTEST_SWAP_SEGMENT_BYTES (16 * BINE_KIB)

/* Outstanding messages to or from one peer: enough to hide latency, and few to poll. */
#define MESSAGE_WINDOW 8

/* The window shrinks to about this many bytes, since each segment may need a pack buffer. */
#define WINDOW_BYTES (2 * BINE_MIB)

/* An alltoall divides this window among its peers, which together keep the network busy. */
#define ALLTOALL_WINDOWS 32

/* Ranks that read one process by single copy queue for a lock of its pages. */
#define MOST_READERS 8

/*
 * A pipeline's source has two messages outstanding, plus the larger of these bytes and this share.
 */
#define SOURCE_BYTES (128 * BINE_KIB)
#define SOURCE_SHARE 16

/*
 * A transport may buffer segments for a receiver that is not ready. After every so many bytes of a
 * message, one segment is therefore sent synchronously.
 */
#define UNACKNOWLEDGED_BYTES (2 * BINE_MIB)

/* The part of a transfer that one pass handles. */
typedef struct message_t {
    const bine_transfer_t *transfer;
    const bine_range_t *runs;
    size_t run_count;
    size_t length;
    bine_range_t segment;
    bool is_synchronous;
} message_t;

static void advance(bine_range_t *range, size_t length)
{
    range->offset += length;
    range->length -= length;
}

static void add_copy(bine_compiler_t *compiler, bine_address_t from, bine_address_t to,
                     size_t length)
{
    if (from != to) {
        bine_writer_add(
            &compiler->writer,
            (bine_action_t){.verb = BINE_DO_COPY, .from = from, .to = to, .length = length});
    }
}

static bine_address_t take_bounce(bine_compiler_t *compiler, size_t length)
{
    bine_program_t *program = compiler->writer.program;
    bine_address_t address = bine_address(BINE_BOUNCE, compiler->bounce_used);
    /* Sixteen units of any size leave the next message aligned. */
    size_t alignment = compiler->plan->call.unit_bytes <= 32 ? 16 : 1;
    compiler->bounce_used += (length + alignment - 1) / alignment * alignment;
    program->bounce_units = bine_max_size(program->bounce_units, compiler->bounce_used);
    return address;
}

/* Copies a range, from wherever its pieces are, to one address. */
static void copy_out(bine_compiler_t *compiler, bine_range_t range, bine_address_t to)
{
    while (0 != range.length) {
        bine_piece_t piece = bine_placement_current(&compiler->placement, range);
        add_copy(compiler, piece.address, to, piece.range.length);
        to += piece.range.length;
        advance(&range, piece.range.length);
    }
}

/* Returns the address of a range, after copying it to its home if it is in several pieces. */
static bine_address_t join_pieces(bine_compiler_t *compiler, bine_range_t range)
{
    bine_piece_t piece = bine_placement_current(&compiler->placement, range);
    if (piece.range.length < range.length) {
        piece = bine_placement_home(&compiler->placement, range);
        copy_out(compiler, piece.range, piece.address);
        bine_placement_move(&compiler->placement, piece);
    }
    return piece.address;
}

/*
 * Returns the address to send from. Packing copies the runs, and does not change their placement.
 */
static bine_address_t prepare_send(bine_compiler_t *compiler, const message_t *message)
{
    if (0 == message->length) {
        return bine_address(BINE_INPUT, 0);
    }
    if (!message->transfer->packed) {
        return join_pieces(compiler, message->runs[0]);
    }
    bine_piece_t piece = bine_placement_current(&compiler->placement, message->runs[0]);
    bool in_one_piece = piece.range.length == message->length;
    /* A local message is read only when it is received, and by then it may have been replaced. */
    bool is_local = message->transfer->peer == compiler->plan->call.rank;
    if (in_one_piece && (!is_local || BINE_INPUT == bine_address_buffer(piece.address))) {
        return piece.address;
    }
    bine_address_t bounce = take_bounce(compiler, message->length);
    bine_address_t to = bounce;
    for (size_t i = 0; i < message->run_count; to += message->runs[i++].length) {
        copy_out(compiler, message->runs[i], to);
    }
    return bounce;
}

/* Brings what arrived at `from` to its home, and combines it with what the rank had. */
static void absorb(bine_compiler_t *compiler, const bine_transfer_t *transfer, bine_address_t from,
                   bine_piece_t home)
{
    bine_address_t to = home.address;
    for (bine_range_t rest = home.range; 0 != rest.length;) {
        bine_piece_t mine = bine_placement_current(&compiler->placement, rest);
        size_t length = BINE_COMBINE == transfer->kind ? mine.range.length : rest.length;
        /*
         * Open MPI's ops overwrite their second operand, so the one at `to` should be second.
         * bine's kernels always take one order, so that the segment size cannot change the result.
         */
        bool mine_first = BINE_EITHER_FIRST == transfer->order
                              ? compiler->plan->call.has_kernel || mine.address != to
                              : BINE_MINE_FIRST == transfer->order;
        if (BINE_COMBINE == transfer->kind) {
            bine_writer_add(&compiler->writer,
                            (bine_action_t){.verb = BINE_DO_REDUCE,
                                            .from = mine_first ? mine.address : from,
                                            .with = mine_first ? from : mine.address,
                                            .to = to,
                                            .length = length});
        } else {
            add_copy(compiler, from, to, length);
        }
        from += length;
        to += length;
        advance(&rest, length);
    }
    bine_placement_move(&compiler->placement, home);
}

static void absorb_runs(bine_compiler_t *compiler, const message_t *message, bine_address_t from)
{
    for (size_t i = 0; i < message->run_count; ++i) {
        for (bine_range_t rest = message->runs[i]; 0 != rest.length;) {
            /* A packed message is copied anyway, so each piece can go straight to the output. */
            bine_range_t part = message->transfer->packed
                                    ? bine_placement_final(&compiler->placement, rest).range
                                    : rest;
            absorb(compiler, message->transfer, from,
                   bine_placement_home(&compiler->placement, part));
            from += part.length;
            advance(&rest, part.length);
        }
    }
}

/* Whether a message can arrive at its home without overwriting what the round still needs. */
static bool can_receive_at(const bine_compiler_t *compiler, const message_t *message,
                           bine_piece_t home)
{
    const bine_transfer_t *transfer = message->transfer;
    if (1 != message->run_count || BINE_REPLACE == transfer->kind || compiler->placement.is_swap) {
        return false;
    }
    if (BINE_RECEIVE == transfer->kind) {
        return true;
    }
    for (bine_range_t rest = home.range; 0 != rest.length;) {
        bine_piece_t mine = bine_placement_current(&compiler->placement, rest);
        if (mine.address == home.address + (rest.offset - home.range.offset)) {
            return false;
        }
        advance(&rest, mine.range.length);
    }
    return BINE_PEER_FIRST != transfer->order;
}

/* Whether a send takes this rank's input, as it was given, to another node. */
static bool is_source(const bine_call_t *call, const bine_action_t *send)
{
    const bine_topology_t *topology = call->topology;
    bool is_input = BINE_BCAST == call->collective ? call->rank == call->root
                                                   : BINE_INPUT == bine_address_buffer(send->from);
    return is_input && bine_call_spans_nodes(call)
           && bine_topology_cluster_of(topology, BINE_NODE, call->rank)
                  != bine_topology_cluster_of(topology, BINE_NODE, send->peer);
}

static void add_message(bine_compiler_t *compiler, bine_action_t action)
{
    const bine_plan_t *plan = compiler->plan;
    bool sends = BINE_DO_SEND == action.verb;
    bine_writer_add(&compiler->writer, action);
    if (BINE_FLOWS_IN_TURNS == plan->flow) {
        bool is_read_in_node = sends && !bine_call_spans_nodes(&plan->call);
        if (!is_read_in_node || !compiler->is_request) {
            bine_writer_limit(&compiler->writer,
                              is_read_in_node ? MOST_READERS : BINE_MOST_OUTSTANDING);
        }
    } else if (BINE_FLOWS_IN_LANES == plan->flow && sends && is_source(&plan->call, &action)) {
        size_t outstanding =
            bine_max_size(bine_call_bytes(&plan->call) / SOURCE_SHARE, SOURCE_BYTES);
        size_t messages = outstanding / (action.length * plan->call.unit_bytes + 1);
        bine_writer_limit(&compiler->writer,
                          (int) bine_min_size(messages + 2, BINE_MOST_OUTSTANDING));
    }
}

static void add_receive(bine_compiler_t *compiler, const message_t *message)
{
    bine_action_t action = {.verb = BINE_DO_RECEIVE,
                            .peer = message->transfer->peer,
                            .to = bine_address(BINE_BOUNCE, 0),
                            .length = message->length};
    if (0 == message->length) {
        add_message(compiler, action);
        return;
    }
    bine_piece_t home = bine_placement_home(&compiler->placement, message->runs[0]);
    bool arrives_at_home = can_receive_at(compiler, message, home);
    action.to = arrives_at_home ? home.address : take_bounce(compiler, message->length);
    bine_program_t *program = compiler->writer.program;
    size_t index = program->action_count;
    add_message(compiler, action);
    if (arrives_at_home) {
        absorb(compiler, message->transfer, action.to, home);
    } else {
        absorb_runs(compiler, message, action.to);
    }
    if ((BINE_COMBINE == message->transfer->kind || compiler->placement.is_swap)
        && index + 2 == program->action_count) {
        program->actions[index].feeds_next = true;
    }
}

/* The length of the segments of a run that is not empty. */
static size_t segment_length(size_t segment_units, size_t run_length)
{
    return bine_max_size(segment_units, (run_length - 1) / SEGMENT_LIMIT + 1);
}

/* Describes a transfer's part in a pass; false if it has none. */
static bool cut_message(const bine_compiler_t *compiler, size_t index, size_t pass,
                        message_t *message)
{
    const bine_transfer_t *transfer = &compiler->step.transfers[index];
    message->transfer = transfer;
    message->runs = &compiler->step.runs[transfer->first_run];
    message->run_count = transfer->run_count;
    message->is_synchronous = false;
    if (transfer->packed || 0 == transfer->run_count) {
        message->length = 0 == pass ? bine_step_length(&compiler->step, transfer) : 0;
        return 0 == pass;
    }

    bine_range_t run = message->runs[0];
    size_t units = segment_length(compiler->segment_units, run.length);
    if (pass * units >= run.length) {
        return false;
    }
    message->length = bine_min_size(units, run.length - pass * units);
    message->segment = (bine_range_t){run.offset + pass * units, message->length};
    message->runs = &message->segment;
    message->run_count = 1;
    size_t segment_bytes = units * compiler->plan->call.unit_bytes;
    message->is_synchronous =
        0 != pass && pass * segment_bytes % UNACKNOWLEDGED_BYTES < segment_bytes;
    return true;
}

/* Data for several peers are packed once. A local message needs a copy of its own. */
static bool has_same_runs(const bine_compiler_t *compiler, const message_t *a, const message_t *b)
{
    int rank = compiler->plan->call.rank;
    return a->run_count > 1 && a->run_count == b->run_count && a->transfer->peer != rank
           && 0 == memcmp(a->runs, b->runs, a->run_count * sizeof(*a->runs));
}

/*
 * A rank that gathers copies its own block while it waits for the first message, unless that would
 * hold up a later send of it.
 */
static void keep_own_block(bine_compiler_t *compiler, bool has_sent)
{
    const bine_call_t *call = &compiler->plan->call;
    bine_range_t own = bine_call_input(call);
    bool gathers =
        BINE_GATHER == call->collective
            ? call->rank == call->root
            : has_sent
                  && (BINE_ALLGATHER == call->collective || BINE_ALLGATHERV == call->collective);
    bool is_last_send = 1 == compiler->plan->rounds && own.length <= compiler->segment_units;
    if (gathers && 0 != own.length
        && (is_last_send || own.length * call->unit_bytes <= QUICK_COPY_BYTES)) {
        bine_piece_t home = bine_placement_home(&compiler->placement, own);
        copy_out(compiler, own, home.address);
        bine_placement_move(&compiler->placement, home);
    }
}

/* Returns false if no message has a part in this pass. */
static bool add_pass(bine_compiler_t *compiler, size_t pass)
{
    const bine_step_t *step = &compiler->step;
    int rank = compiler->plan->call.rank;
    bool has_messages = false;
    size_t local_count = 0;
    message_t message;
    message_t previous = {0};
    bine_address_t from = 0;

    if (compiler->bounce_used >= compiler->bounce_budget) {
        compiler->bounce_used = 0;
    }
    for (size_t i = 0; i < step->transfer_count; ++i) {
        if (BINE_SEND != step->transfers[i].kind || !cut_message(compiler, i, pass, &message)) {
            continue;
        }
        has_messages = true;
        if (!has_same_runs(compiler, &message, &previous)) {
            from = prepare_send(compiler, &message);
        }
        previous = message;
        if (message.transfer->peer == rank) {
            compiler->local_messages[local_count++] = from;
        } else {
            add_message(compiler, (bine_action_t){.verb = BINE_DO_SEND,
                                                  .peer = message.transfer->peer,
                                                  .from = from,
                                                  .length = message.length,
                                                  .is_synchronous = message.is_synchronous});
        }
    }

    keep_own_block(compiler, has_messages);

    local_count = 0;
    for (size_t i = 0; i < step->transfer_count; ++i) {
        if (BINE_SEND == step->transfers[i].kind || !cut_message(compiler, i, pass, &message)) {
            continue;
        }
        has_messages = true;
        if (message.transfer->peer == rank) {
            absorb_runs(compiler, &message, compiler->local_messages[local_count++]);
        } else {
            add_receive(compiler, &message);
        }
    }
    return has_messages;
}

static bool add_round(bine_compiler_t *compiler)
{
    bine_step_t *step = &compiler->step;
    if (!bine_plan_step(compiler->plan, compiler->round++, step)
        || !BINE_RESERVE(compiler->local_messages, compiler->local_capacity,
                         step->transfer_count)) {
        return false;
    }
    if (step->fenced && 0 != compiler->writer.program->action_count) {
        bine_writer_add(&compiler->writer, (bine_action_t){.verb = BINE_DO_FENCE});
    }
    for (size_t pass = 0; add_pass(compiler, pass);) {
        ++pass;
    }
    return true;
}

/* An alltoall in place that does not swap blocks would overwrite some before it sends them. */
static void save_input(bine_compiler_t *compiler)
{
    bine_range_t input = bine_call_input(&compiler->plan->call);
    bine_piece_t copy = {input, bine_address(BINE_SCRATCH, input.offset)};
    copy_out(compiler, input, copy.address);
    bine_placement_move(&compiler->placement, copy);
    compiler->placement.is_swap = false;
}

/* Copies what is not yet in the output, such as an allgather's own block. */
static void add_closing_copies(bine_compiler_t *compiler)
{
    for (bine_range_t rest = bine_call_output(&compiler->plan->call); 0 != rest.length;) {
        bine_piece_t piece = bine_placement_final(&compiler->placement, rest);
        if (BINE_OUTPUT == bine_address_buffer(piece.address)) {
            copy_out(compiler, piece.range, piece.address);
        }
        advance(&rest, piece.range.length);
    }
}

static size_t segment_bytes_of(const bine_plan_t *plan)
{
    size_t bytes = 0 != plan->call.segment_bytes ? plan->call.segment_bytes : plan->segment_bytes;
    return 0 == bytes ? BINE_LONGEST_SEGMENT_BYTES
                      : bine_min_size(bytes, BINE_LONGEST_SEGMENT_BYTES);
}

size_t bine_count_segments(const bine_plan_t *plan, bool is_packed, size_t length)
{
    size_t units =
        bine_max_size(segment_bytes_of(plan) / bine_max_size(plan->call.unit_bytes, 1), 1);
    return is_packed || 0 == length ? 1 : (length - 1) / segment_length(units, length) + 1;
}

bool bine_compiler_begin(bine_compiler_t *compiler, const bine_plan_t *plan,
                         const bine_layout_t *layout)
{
    const bine_call_t *call = &plan->call;
    size_t unit_bytes = bine_max_size(call->unit_bytes, 1);
    size_t segment_bytes = segment_bytes_of(plan);
    bool is_personalised = bine_collective_is_personalised(call->collective);
    /* MPI has all ranks of an alltoall in place, or none, so all get the same segments. */
    if (layout->in_place && is_personalised && plan->swaps_blocks) {
        size_t share = bine_max_size(SWAP_BYTES / (size_t) call->size, SHORTEST_SWAP_SEGMENT_BYTES);
        segment_bytes =
            bine_min_size(segment_bytes, bine_min_size(share, LONGEST_SWAP_SEGMENT_BYTES));
    }
    size_t bounce_bytes = bine_max_size(bine_call_bytes(call) / 2, LEAST_BOUNCE_BYTES);
    size_t most_bytes = bine_call_spans_nodes(call) ? MOST_NETWORK_BOUNCE_BYTES : MOST_BOUNCE_BYTES;

    compiler->plan = plan;
    compiler->round = 0;
    compiler->is_request = layout->is_request;
    /*
     * The rest of a rendezvous message would queue behind the first fragments of later ones. So
     * between nodes, such messages go one at a time unless they are segments of a pipeline.
     */
    bool sends_whole = BINE_LONGEST_SEGMENT_BYTES == segment_bytes && bine_call_spans_nodes(call);
    compiler->writer.longest_queued_send =
        sends_whole ? bine_network_prices(call).eager_bytes / unit_bytes : SIZE_MAX;
    size_t window = is_personalised ? ALLTOALL_WINDOWS / (size_t) call->size
                    : BINE_LONGEST_SEGMENT_BYTES == segment_bytes ? MESSAGE_WINDOW
                                                                  : WINDOW_BYTES / segment_bytes;
    compiler->writer.window = (int) bine_min_size(bine_max_size(window, 2), MESSAGE_WINDOW);
    compiler->action_limit = ACTION_LIMIT;
    compiler->segment_units = bine_max_size(segment_bytes / unit_bytes, 1);
    compiler->bounce_budget = bine_min_size(bounce_bytes, most_bytes) / unit_bytes;
    return bine_placement_begin(&compiler->placement, call, layout);
}

bool bine_compiler_next(bine_compiler_t *compiler, bine_program_t *program)
{
    bool is_first = 0 == compiler->round;
    if (!bine_writer_begin(&compiler->writer, program)) {
        return false;
    }
    compiler->bounce_used = 0;
    program->bounce_units = 0;
    if (compiler->placement.is_swap && !compiler->plan->swaps_blocks) {
        save_input(compiler);
    }

    while (!bine_compiler_finished(compiler) && program->action_count < compiler->action_limit) {
        if (!add_round(compiler)) {
            return false;
        }
    }
    if (bine_compiler_finished(compiler)) {
        add_closing_copies(compiler);
    }
    if (!bine_writer_succeeded(&compiler->writer) || compiler->placement.current.out_of_memory
        || compiler->placement.final.out_of_memory) {
        return false;
    }

    /* Scratch carries data from one program to the next, so only a sole program can compact it. */
    bool is_sole = is_first && bine_compiler_finished(compiler);
    size_t touched = bine_writer_scratch_units(&compiler->writer, is_sole);
    program->scratch_units = is_sole || 0 == touched ? touched : compiler->plan->extent;
    return true;
}

void bine_compiler_free(bine_compiler_t *compiler)
{
    bine_step_free(&compiler->step);
    bine_placement_free(&compiler->placement);
    bine_writer_free(&compiler->writer);
    free(compiler->local_messages);
    *compiler = (bine_compiler_t){0};
}
