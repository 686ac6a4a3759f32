/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * How close is a collective on 2 ranks to the bare copies that it needs? A rank may have to copy
 * its own block, and to get the other's by one of three methods. Here those run with nothing around
 * them but flags, and the fastest is the floor.
 *
 *   floor [--rewrite] [--vector] COLLECTIVE BYTES...      the bytes of one block
 */

#include "bench/sides.h"
#include "engine/shm/copy.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/uio.h>
#include <unistd.h>

#define ROUNDS 15
#define BATCH_BYTES (16 << 20)
#define PIECE_BYTES ((size_t) 32 << 10)
#define PIECES 8

/* With --vector, every other run of this length is a gap. */
#define RUN_BYTES ((size_t) 1024)

enum {
    BY_CELLS = SIDES,
    BY_STREAM,
    BY_KERNEL,
    RUNNERS
};

typedef enum collective_t {
    ALLTOALL,
    ALLTOALLV,
    BARRIER,
    BCAST,
    GATHERV,
    NEIGHBOR_ALLTOALL,
    SCATTERV,
    COLLECTIVES
} collective_t;

static const char *const names[COLLECTIVES] = {"alltoall", "alltoallv",         "barrier", "bcast",
                                               "gatherv",  "neighbor_alltoall", "scatterv"};

typedef struct board_t {
    alignas(128) atomic_long posted;
    alignas(128) atomic_long taken;
    alignas(128) pid_t process;
    char *input;
    alignas(128) char cells[PIECES][PIECE_BYTES];
} board_t;

/* What a rank does in one call. */
typedef struct part_t {
    bool keeps; /* a block of its own */
    bool sends;
    bool receives;
} part_t;

static MPI_Comm comms[SIDES];
static board_t *own;
static board_t *other;
static int rank;
static collective_t collective;
static size_t spread = 1; /* a block's extent over its size */
static MPI_Datatype unit = MPI_BYTE;

static part_t part_with(int root)
{
    bool is_root = rank == root;
    switch (collective) {
    case BCAST:
        return (part_t){false, is_root, !is_root};
    case GATHERV:
        return (part_t){is_root, !is_root, is_root};
    case SCATTERV:
        return (part_t){is_root, is_root, !is_root};
    default:
        return (part_t){ALLTOALL == collective || ALLTOALLV == collective, true, true};
    }
}

/* Both buffers have room for two blocks: one for or from each rank. */
static char *block_of(char *buffer, int block, size_t bytes)
{
    return buffer + (size_t) block * bytes * spread;
}

static void count_up(atomic_long *counter)
{
    atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + 1,
                          memory_order_release);
}

static void await(atomic_long *counter, long value)
{
    while (atomic_load_explicit(counter, memory_order_acquire) < value) {
    }
}

static void copy_runs(void (*copy)(char *, const char *, size_t), char *to, size_t to_spread,
                      const char *from, size_t from_spread, size_t bytes)
{
    size_t run = 1 == spread ? bytes : RUN_BYTES;
    for (size_t done = 0; done < bytes; done += run) {
        copy(to + done * to_spread, from + done * from_spread, run);
    }
}

static void copy_locally(char *to, const char *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

static void move_by_kernel(part_t part, char *to, size_t bytes)
{
    if (part.receives) {
        await(&other->posted, own->taken + 1);
        struct iovec here = {to, bytes};
        struct iovec there = {block_of(other->input, rank, bytes), bytes};
        EXPECT((ssize_t) bytes == process_vm_readv(other->process, &here, 1, &there, 1, 0));
        count_up(&own->taken);
    }
    await(&other->taken, own->posted);
}

static void move_by_cells(part_t part, char *to, const char *from, size_t bytes, bool streams)
{
    static long known_taken;
    size_t done = 0;
    do {
        size_t length = bytes - done < PIECE_BYTES ? bytes - done : PIECE_BYTES;
        if (part.sends) {
            while (own->posted - known_taken >= PIECES) {
                known_taken = other->taken;
            }
            copy_runs(streams ? bine_stream : bine_copy, own->cells[own->posted % PIECES], 1,
                      from + done * spread, spread, length);
            count_up(&own->posted);
        }
        if (part.receives) {
            await(&other->posted, own->taken + 1);
            copy_runs(bine_copy, to + done * spread, spread, other->cells[own->taken % PIECES], 1,
                      length);
            count_up(&own->taken);
        }
        done += length;
    } while (done < bytes);
}

static void call_mpi(MPI_Comm comm, int root, char *output, size_t bytes)
{
    int count = (int) (1 == spread ? bytes : bytes / RUN_BYTES);
    int counts[] = {count, count};
    int places[] = {0, count};
    char *sent = block_of(own->input, GATHERV == collective ? root : !rank, bytes);
    char *received = block_of(output, SCATTERV == collective ? root : !rank, bytes);
    switch (collective) {
    case ALLTOALL:
        MPI_Alltoall(own->input, count, unit, output, count, unit, comm);
        break;
    case ALLTOALLV:
        MPI_Alltoallv(own->input, counts, places, unit, output, counts, places, unit, comm);
        break;
    case BARRIER:
        MPI_Barrier(comm);
        break;
    case BCAST:
        MPI_Bcast(rank == root ? sent : received, count, unit, root, comm);
        break;
    case GATHERV:
        MPI_Gatherv(sent, count, unit, output, counts, places, unit, root, comm);
        break;
    case NEIGHBOR_ALLTOALL:
        MPI_Neighbor_alltoall(sent, count, unit, received, count, unit, comm);
        break;
    default:
        MPI_Scatterv(own->input, counts, places, unit, received, count, unit, root, comm);
        break;
    }
}

static void run(int runner, int root, char *output, size_t bytes)
{
    if (runner < SIDES) {
        call_mpi(comms[runner], root, output, bytes);
        return;
    }
    part_t part = part_with(root);
    /* The kernel is slow on many short runs. */
    bool is_by_kernel = BY_KERNEL == runner && 1 == spread;
    if (is_by_kernel && part.sends) {
        count_up(&own->posted);
    }
    if (!is_by_kernel) {
        move_by_cells(part, block_of(output, !rank, bytes), block_of(own->input, !rank, bytes),
                      bytes, BY_STREAM == runner);
    }
    if (part.keeps) {
        copy_runs(copy_locally, block_of(output, rank, bytes), spread,
                  block_of(own->input, rank, bytes), spread, bytes);
    }
    if (is_by_kernel) {
        move_by_kernel(part, block_of(output, !rank, bytes), bytes);
    }
}

/* Every byte of a block is the same, so this reads it at the speed of memory. */
static void expect_filled(const char *block, size_t bytes, int value)
{
    size_t run = 1 == spread ? bytes : RUN_BYTES;
    for (const char *first = block; first < block + bytes * spread; first += run * spread) {
        EXPECT(*first == (char) value && 0 == memcmp(first, first + 1, run - 1));
    }
}

static double time_batch(int runner, char *output, size_t bytes, bool rewrites)
{
    int calls = 2 + (int) (BATCH_BYTES / (2 * bytes + 4096));
    MPI_Barrier(comms[STOCK]);
    double start = MPI_Wtime();
    for (int call = 0; call < calls; ++call) {
        part_t part = part_with(call % 2);
        bool is_fresh = 0 != bytes && (rewrites || call < 2);
        for (int block = 0; is_fresh && block < 2; ++block) {
            if (block == rank ? part.keeps : part.sends) {
                memset(block_of(own->input, block, bytes), runner + call + rank, bytes * spread);
            }
        }
        run(runner, call % 2, output, bytes);
        for (int block = 0; is_fresh && block < 2; ++block) {
            if (block == rank ? part.keeps : part.receives) {
                expect_filled(block_of(output, block, bytes), bytes, runner + call + block);
            }
        }
    }
    return max_over_ranks(MPI_Wtime() - start, comms[STOCK]) / calls;
}

static void compare(size_t bytes, bool rewrites)
{
    EXPECT(1 == spread || 0 == bytes % RUN_BYTES);
    char *output = allocate(2 * spread, bytes + 1);
    own->input = allocate(2 * spread, bytes + 1);
    double speedups[ROUNDS];
    double floors[ROUNDS];
    double excesses[ROUNDS];
    for (int round = 0; round < ROUNDS; ++round) {
        double seconds[RUNNERS];
        for (int turn = 0; turn < RUNNERS; ++turn) {
            int runner = (round + turn) % RUNNERS;
            seconds[runner] = time_batch(runner, output, bytes, rewrites);
        }
        floors[round] = seconds[BY_CELLS];
        for (int method = BY_STREAM; method < RUNNERS; ++method) {
            floors[round] = seconds[method] < floors[round] ? seconds[method] : floors[round];
        }
        speedups[round] = seconds[STOCK] / seconds[BINE];
        excesses[round] = seconds[BINE] / floors[round];
    }
    if (0 == rank) {
        printf("%10zu %12.2f %12.2f %9.2f\n", bytes, 1e6 * median_of(floors, ROUNDS),
               median_of(excesses, ROUNDS), median_of(speedups, ROUNDS));
    }
    free(own->input);
    free(output);
}

/* A window's memory is aligned only for a number. */
static board_t *board_of(int owner, MPI_Win window)
{
    MPI_Aint bytes;
    int unit;
    char *start;
    MPI_Win_shared_query(window, owner, &bytes, &unit, &start);
    return (board_t *) (start + -(uintptr_t) start % alignof(board_t));
}

/* Each rank is the other's only neighbour. */
static MPI_Comm pair_for(side_t side)
{
    MPI_Comm graph;
    MPI_Comm pair;
    int peer = !rank;
    int weight = 1;
    MPI_Info info = info_for(side);
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &peer, &weight, 1, &peer, &weight,
                                   MPI_INFO_NULL, 0, &graph);
    MPI_Comm_dup_with_info(graph, info, &pair);
    MPI_Comm_free(&graph);
    MPI_Info_free(&info);
    return pair;
}

/* Steps over the argument if it is this word. */
static bool takes(char ***arguments, const char *word)
{
    bool is_next = NULL != **arguments && 0 == strcmp(**arguments, word);
    *arguments += is_next;
    return is_next;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    char **arguments = argv + 1;
    bool rewrites = takes(&arguments, "--rewrite");
    if (takes(&arguments, "--vector")) {
        MPI_Datatype run;
        spread = 2;
        MPI_Type_contiguous(RUN_BYTES, MPI_BYTE, &run);
        MPI_Type_create_resized(run, 0, (MPI_Aint) (RUN_BYTES * spread), &unit);
        MPI_Type_commit(&unit);
        MPI_Type_free(&run);
    }
    while (collective < COLLECTIVES && !takes(&arguments, names[collective])) {
        ++collective;
    }
    EXPECT(2 == size_of(MPI_COMM_WORLD) && collective < COLLECTIVES && NULL != *arguments);
    rank = rank_in(MPI_COMM_WORLD);
    comms[STOCK] = pair_for(STOCK);
    comms[BINE] = pair_for(BINE);

    MPI_Win window;
    void *unused;
    MPI_Win_allocate_shared(sizeof(board_t) + alignof(board_t), 1, MPI_INFO_NULL, comms[STOCK],
                            &unused, &window);
    own = board_of(rank, window);
    other = board_of(!rank, window);
    own->posted = own->taken = 0;
    own->process = getpid();

    if (0 == rank) {
        printf("%10s %12s %12s %9s\n", "bytes", "floor (us)", "bine / floor", "speed-up");
    }
    for (; NULL != *arguments; ++arguments) {
        EXPECT((BARRIER == collective) == (0 == number_from(*arguments)));
        compare((size_t) number_from(*arguments), rewrites);
    }

    MPI_Win_free(&window);
    MPI_Comm_free(&comms[STOCK]);
    MPI_Comm_free(&comms[BINE]);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
