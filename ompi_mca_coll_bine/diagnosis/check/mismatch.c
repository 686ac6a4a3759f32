/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/check/mismatch.h"

#include "diagnosis/symbols.h"

#include <inttypes.h>
#include <string.h>

#define MOST_GROUPS 8
#define SHOWN_GROUPS 3

typedef struct mismatch_t {
    bine_host_comm_t *comm;
    uint64_t call;
    const bine_account_t *accounts;
    bool compares_types;
} mismatch_t;

static void describe_data(char *text, size_t room, const bine_operand_t *operand)
{
    const char *name = bine_type_name(operand->type);
    snprintf(text, room, "%zu x %s (%zu bytes)", operand->count,
             '\0' == name[0] ? "a derived type" : bine_name(name).text,
             bine_operand_block_bytes(operand, 0));
}

void bine_account_describe(bine_account_t *account, const bine_arguments_t *arguments)
{
    bine_host_op_t *op = arguments->op;
    if (NULL != op) {
        account->op = bine_name(bine_op_is_predefined(op)    ? bine_op_name(op)
                                : bine_op_is_commutative(op) ? "of its own, commutative"
                                                             : "of its own, non-commutative");
    }
    if (0 != account->terms.of[BINE_TERM_BYTES]) {
        describe_data(account->data, sizeof(account->data), bine_digest_operand(arguments));
    }
}

void bine_fault_of_operands(bine_own_fault_t *fault, const bine_arguments_t *arguments)
{
    char sent[2 * BINE_NAME_BYTES];
    char expected[2 * BINE_NAME_BYTES];
    describe_data(sent, sizeof(sent), &arguments->send);
    describe_data(expected, sizeof(expected), &arguments->receive);
    snprintf(fault->text, sizeof(fault->text), "a block is sent as %s but received as %s", sent,
             expected);
}

void bine_pairs_add(bine_pair_t *pairs, const bine_edge_t *edges, size_t edge_count, bool is_sent,
                    int rank)
{
    for (const bine_edge_t *edge = edges; edge < edges + edge_count; ++edge) {
        if (edge->is_sent == is_sent) {
            bine_block_t hashes = bine_digest_of_edge(edge, rank);
            pairs[edge->peer].bytes += edge->block.bytes;
            pairs[edge->peer].hashes.bytes += hashes.bytes;
            pairs[edge->peer].hashes.types += hashes.types;
        }
    }
}

void bine_account_compare_pairs(bine_account_t *account, const bine_pair_t *sent,
                                const bine_pair_t *expected, int size, bool compares_types)
{
    for (int peer = 0; peer < size; ++peer) {
        if (sent[peer].hashes.bytes != expected[peer].hashes.bytes
            || (compares_types && sent[peer].hashes.types != expected[peer].hashes.types)) {
            account->sender = peer;
            account->sent_bytes = sent[peer].bytes;
            account->expected_bytes = expected[peer].bytes;
            return;
        }
    }
}

static void print_term(FILE *stream, const bine_account_t *account, bine_term_t term)
{
    uint64_t value = account->terms.of[term];
    switch (term) {
    case BINE_TERM_FUNCTION:
        fputs(bine_function_name((bine_function_t) value).text, stream);
        break;
    case BINE_TERM_ROOT:
        fprintf(stream, "root %d", (int) value);
        break;
    case BINE_TERM_OP:
        fprintf(stream, "op %s", account->op.text);
        break;
    case BINE_TERM_IN_PLACE:
        fputs(0 != value ? "MPI_IN_PLACE" : "a send buffer", stream);
        break;
    default:
        fputs(account->data, stream);
        break;
    }
}

static void print_function(FILE *stream, const mismatch_t *mismatch)
{
    print_term(stream, mismatch->accounts, BINE_TERM_FUNCTION);
}

static const bine_account_t *first_of(const mismatch_t *mismatch, const bine_ranks_t *ranks)
{
    return &mismatch->accounts[ranks->ranges[0].first];
}

/* Sorts the ranks into groups by their value of a term, the largest first. Returns how many. */
static int group_ranks(const mismatch_t *mismatch, bine_term_t term, bine_ranks_t *groups)
{
    int count = 0;
    int largest = 0;
    for (int rank = 0; rank < bine_host_size(mismatch->comm); ++rank) {
        int i = 0;
        while (i < count
               && first_of(mismatch, &groups[i])->terms.of[term]
                      != mismatch->accounts[rank].terms.of[term]) {
            ++i;
        }
        if (i < MOST_GROUPS) {
            count += i == count;
            bine_ranks_add(&groups[i], rank);
            largest = groups[i].count > groups[largest].count ? i : largest;
        }
    }
    bine_ranks_t majority = groups[largest];
    memmove(groups + 1, groups, (size_t) largest * sizeof(*groups));
    groups[0] = majority;
    return count;
}

/* Returns false if all ranks agree on the term. */
static bool print_difference(FILE *stream, const mismatch_t *mismatch, bine_term_t term)
{
    bine_ranks_t groups[MOST_GROUPS] = {0};
    int count = group_ranks(mismatch, term, groups);
    if (count < 2) {
        return false;
    }
    if (BINE_TERM_FUNCTION != term) {
        print_function(stream, mismatch);
        fputs(" with ", stream);
    }
    int rest = bine_host_size(mismatch->comm);
    for (int i = 0; i < count && i < SHOWN_GROUPS; ++i) {
        const bine_account_t *account = first_of(mismatch, &groups[i]);
        fputs(0 == i ? "" : 1 == i ? ", but " : ",\n  and ", stream);
        print_term(stream, account, term);
        fputs(BINE_TERM_TYPES == term && 0 != i ? ", of another type signature, on " : " on ",
              stream);
        bine_ranks_print(stream, &groups[i], 0 == i ? NULL : mismatch->comm);
        if (0 != i) {
            bine_symbols_print(stream, &account->caller);
        }
        rest -= groups[i].count;
    }
    if (0 != rest) {
        fprintf(stream, ",\n  and otherwise on %d more", rest);
    }
    fputs(".\n  For comparison, ", stream);
    bine_rank_print(stream, groups[0].ranges[0].first, mismatch->comm);
    fputs(" has called it", stream);
    bine_symbols_print(stream, &first_of(mismatch, groups)->caller);
    return true;
}

/* Returns false if no rank has found a fault by itself. */
static bool print_fault(FILE *stream, const mismatch_t *mismatch)
{
    bine_ranks_t ranks = {0};
    for (int rank = 0; rank < bine_host_size(mismatch->comm); ++rank) {
        const char *fault = mismatch->accounts[rank].fault.text;
        if ('\0' != fault[0]
            && (0 == ranks.count || 0 == strcmp(fault, first_of(mismatch, &ranks)->fault.text))) {
            bine_ranks_add(&ranks, rank);
        }
    }
    if (0 == ranks.count) {
        return false;
    }
    const bine_account_t *account = first_of(mismatch, &ranks);
    print_function(stream, mismatch);
    bine_symbols_print(stream, &account->caller);
    fputs(".\n  On ", stream);
    bine_ranks_print(stream, &ranks, mismatch->comm);
    fprintf(stream, ", %s", account->fault.text);
    bine_symbols_print(stream, &account->fault.request);
    return true;
}

static void print_pair(FILE *stream, const mismatch_t *mismatch)
{
    int receiver = 0;
    int receivers = 0;
    for (int rank = bine_host_size(mismatch->comm) - 1; rank >= 0; --rank) {
        if (BINE_NOBODY != mismatch->accounts[rank].sender) {
            receiver = rank;
            ++receivers;
        }
    }
    print_function(stream, mismatch);
    if (0 == receivers) {
        return;
    }
    const bine_account_t *account = &mismatch->accounts[receiver];
    fputs(", in which ", stream);
    bine_rank_print(stream, account->sender, mismatch->comm);
    fprintf(stream, " sends %" PRIu64 " bytes to rank %d", account->sent_bytes, receiver);
    bine_symbols_print(stream, &mismatch->accounts[account->sender].caller);
    fputs(",\n  but ", stream);
    bine_rank_print(stream, receiver, mismatch->comm);
    fprintf(stream, " expects %" PRIu64 " bytes%s", account->expected_bytes,
            account->sent_bytes == account->expected_bytes ? " of another type signature" : "");
    bine_symbols_print(stream, &account->caller);
    if (receivers > 1) {
        fprintf(stream, ".\n  In all, %d ranks do not get what they expect", receivers);
    }
}

static void print_mismatch(FILE *stream, const void *subject)
{
    const mismatch_t *mismatch = subject;
    fprintf(stream, "  call %" PRIu64 " on \"%s\" is ", mismatch->call,
            bine_name(bine_host_comm_name(mismatch->comm)).text);
    bine_term_t end = mismatch->compares_types ? BINE_TERM_COUNT : BINE_TERM_TYPES;
    bool is_said = false;
    for (bine_term_t term = 0; term < end && !is_said; ++term) {
        is_said = print_difference(stream, mismatch, term);
    }
    if (!is_said && !print_fault(stream, mismatch)) {
        print_pair(stream, mismatch);
    }
    fputc('.', stream);
}

void bine_mismatch_show(bine_host_comm_t *comm, uint64_t call, const bine_account_t *accounts,
                        bool compares_types)
{
    bine_show_written("mismatch", print_mismatch,
                      &(mismatch_t){comm, call, accounts, compares_types});
}
