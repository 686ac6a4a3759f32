/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * What is particular to bine under the MPICH family. Each scene checks its own results.
 *
 * usage: scenes NAME
 */

#include "mpi/expect.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>

#define MOST_COMMS 2100

static int me;
static int ranks;

static void expect_sum(MPI_Comm comm, int key)
{
    int sum = key * (rank_in(comm) + 1);
    EXPECT(MPI_SUCCESS == MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm));
    EXPECT(key * triangle(size_of(comm)) == sum);
}

/* Makes communicators until the library refuses, and prints their number. */
static void all_communicators(void)
{
    static MPI_Comm comms[MOST_COMMS];
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    int count = 0;
    while (count < MOST_COMMS && MPI_SUCCESS == MPI_Comm_dup(MPI_COMM_WORLD, &comms[count])) {
        expect_sum(comms[count], count);
        ++count;
    }
    printf("made %d\n", count);
    while (count > 0) {
        MPI_Comm_free(&comms[--count]);
    }
    for (int i = 0; i < 2 * MOST_COMMS; ++i) {
        MPI_Comm_dup(MPI_COMM_WORLD, comms);
        expect_sum(comms[0], i);
        MPI_Comm_free(comms);
    }
}

static MPI_Comm parents[3];

static void *make_communicators(void *parent)
{
    for (int i = 0; i < 100; ++i) {
        MPI_Comm comm;
        MPI_Comm_dup(*(MPI_Comm *) parent, &comm);
        expect_sum(comm, 100 * (int) ((MPI_Comm *) parent - parents) + i);
        MPI_Comm_free(&comm);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t ids[LENGTH(parents)];
    for (int i = 0; i < LENGTH(parents); ++i) {
        MPI_Comm_dup(MPI_COMM_WORLD, &parents[i]);
    }
    for (int i = 0; i < LENGTH(parents); ++i) {
        EXPECT(0 == pthread_create(&ids[i], NULL, make_communicators, &parents[i]));
    }
    for (int i = 0; i < LENGTH(parents); ++i) {
        pthread_join(ids[i], NULL);
        MPI_Comm_free(&parents[i]);
    }
}

static void wildcard(void)
{
    int value = 0;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    for (int i = 0; i < 100; ++i) {
        expect_sum(MPI_COMM_WORLD, i);
    }
    MPI_Send(&(int){4711}, 1, MPI_INT, (me + 1) % ranks, 7, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(4711 == value);
}

static int handled;
static int last_class;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI's type */
static void count_error(MPI_Comm *comm, int *error, ...)
{
    (void) comm;
    MPI_Error_class(*error, &last_class);
    ++handled;
}

/* Rank 0 prints the latest error that its handler has got, and how many there were. */
static void show(int ignored)
{
    (void) ignored;
    if (0 == me) {
        printf("class %d handled %d\n", last_class, handled);
    }
}

static MPI_Comm with_handler(void)
{
    MPI_Comm comm;
    MPI_Errhandler handler;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_create_errhandler(count_error, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    return comm;
}

static void truncation(void)
{
    MPI_Comm comm = with_handler();
    for (int i = 0; i < 4; ++i) {
        int error = MPI_Bcast((int[2]){0}, 0 == me ? 1 : 2, MPI_INT, 1, comm);
        EXPECT(0 != me || (MPI_ERR_TRUNCATE == error && error == last_class && i + 1 == handled));
    }
    MPI_Comm_free(&comm);

    /* This one has no handler of its own, and gets the world's. */
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    int error = MPI_Bcast((int[2]){0}, 0 == me ? 1 : 2, MPI_INT, 1, comm);
    EXPECT(0 != me || MPI_ERR_TRUNCATE == error);
    MPI_Comm_free(&comm);
}

static void errors(void)
{
    MPI_Comm comm = with_handler();
    int in[16] = {0};
    int out[16] = {0};
    for (int i = 0; i < 3; ++i) {
        show(MPI_Bcast(in, 1, MPI_INT, ranks, comm));
        show(MPI_Bcast(in, -1, MPI_INT, 0, comm));
        show(MPI_Bcast(in, 1, MPI_DATATYPE_NULL, 0, comm));
        show(MPI_Allreduce(in, out, 1, MPI_INT, MPI_OP_NULL, comm));
        show(MPI_Allreduce(in, out, 1, MPI_FLOAT, MPI_BAND, comm));
        show(MPI_Allreduce(in, out, 1, MPI_INT, MPI_MAXLOC, comm));
        show(MPI_Allreduce(in, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, comm));
        show(MPI_Allreduce(NULL, out, 1, MPI_INT, MPI_SUM, comm));
        /* The other ranks ignore what they pass for the root's buffer. */
        show(MPI_Gather(in, 1, MPI_INT, 0 == me ? out : NULL, 0 == me ? 1 : -5,
                        0 == me ? MPI_INT : 12345, 0, comm));
    }
    MPI_Comm_free(&comm);
}

static int at_free(MPI_Comm comm, int key, void *value, void *state)
{
    (void) key, (void) value, (void) state;
    expect_sum(MPI_COMM_SELF == comm ? MPI_COMM_WORLD : comm, 3);
    if (MPI_COMM_SELF == comm) {
        int sum = me + 1;
        MPI_Request request;
        MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT(triangle(ranks) == sum);
    }
    printf("deleted 1\n");
    return MPI_SUCCESS;
}

static int at_copy(MPI_Comm comm, int key, void *state, void *value, void *copy, int *is_copied)
{
    (void) comm, (void) key, (void) state, (void) value, (void) copy;
    printf("copied 1\n");
    *is_copied = false;
    return MPI_SUCCESS;
}

/* Each rank prints one copy and two deletions. */
static void attributes(void)
{
    int key;
    MPI_Comm comm;
    MPI_Comm copy;
    MPI_Comm_create_keyval(at_copy, at_free, &key, NULL);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_attr(comm, key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    expect_sum(comm, 1);
    MPI_Comm_dup(comm, &copy);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&comm);
}

/* The library's own packing says which bytes a type has. A freed type's handle comes again. */
static void compare_type(MPI_Datatype type)
{
    static int given[4096];
    static int packed[LENGTH(given)];
    static int ours[LENGTH(given)];
    static int theirs[LENGTH(given)];
    int bytes = 0;
    MPI_Type_commit(&type);
    for (int i = 0; i < LENGTH(given); ++i) {
        given[i] = i + 1;
        ours[i] = theirs[i] = 0;
    }
    MPI_Pack(given, 2, type, packed, sizeof(packed), &bytes, MPI_COMM_WORLD);
    MPI_Unpack(packed, bytes, &(int){0}, theirs, 2, type, MPI_COMM_WORLD);
    MPI_Bcast_c(0 == me ? packed : ours, 0 == me ? bytes / 4 : 2, 0 == me ? MPI_INT : type, 0,
                MPI_COMM_WORLD);
    EXPECT(0 == me || 0 == memcmp(ours, theirs, sizeof(ours)));
    MPI_Bcast(0 == me ? given : ours, 0 == me ? 2 : bytes / 4, 0 == me ? type : MPI_INT, 0,
              MPI_COMM_WORLD);
    EXPECT(0 == me || 0 == memcmp(ours, packed, (size_t) bytes));
    MPI_Type_free(&type);
}

static void types(void)
{
    MPI_Datatype type;
    const int sizes[] = {7, 5, 11};
    const MPI_Count large[] = {7, 5, 11};
    const int kinds[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC};
    /* Intel MPI 2021 lays out cyclic blocks of more than one element wrongly itself. */
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Get_library_version(version, &(int){0});
    for (int turn = 0; turn < (NULL == strstr(version, "Intel") ? 24 : 12); ++turn) {
        int order = 0 == turn % 2 ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
        int usual = MPI_DISTRIBUTE_DFLT_DARG;
        const int lengths[] = {turn < 12 ? usual : 4, usual, turn < 12 ? usual : 2};
        MPI_Type_create_darray(6, turn / 2 % 6, 3, sizes, kinds, lengths, (int[]){2, 1, 3}, order,
                               MPI_INT, &type);
        compare_type(type);
        MPI_Type_create_darray_c(6, turn / 2 % 6, 3, large, kinds, lengths, (int[]){2, 1, 3}, order,
                                 MPI_INT, &type);
        compare_type(type);
        MPI_Type_create_subarray(3, sizes, (int[]){2, 5, 3}, (int[]){turn % 6, 0, turn % 9}, order,
                                 MPI_2INT, &type);
        compare_type(type);
        MPI_Type_create_subarray_c(3, large, (MPI_Count[]){7, 2, 1},
                                   (MPI_Count[]){0, turn % 4, turn % 11}, order, MPI_INT, &type);
        compare_type(type);
    }
    const MPI_Count lengths[] = {2, 0, 3};
    const MPI_Count places[] = {40, 4, 8};
    MPI_Type_vector_c(3, 2, 5, MPI_INT, &type);
    compare_type(type);
    MPI_Type_indexed_c(3, lengths, places, MPI_INT, &type);
    compare_type(type);
    MPI_Type_create_hindexed_block_c(3, 1, places, MPI_INT, &type);
    compare_type(type);
    MPI_Type_create_struct_c(3, lengths, places, (MPI_Datatype[]){MPI_2INT, MPI_INT, MPI_INT},
                             &type);
    compare_type(type);
}

static void large_forms(void)
{
    MPI_Count *counts = allocate((size_t) ranks, sizeof(*counts));
    MPI_Aint *places = allocate(2 * (size_t) ranks, sizeof(*places));
    MPI_Datatype *ints = allocate((size_t) ranks, sizeof(*ints));
    int *in = allocate(3 * (size_t) ranks, sizeof(int));
    int *out = in + ranks;
    for (int turn = 0; turn < 9; ++turn) {
        for (int i = 0; i < ranks; ++i) {
            counts[i] = 1;
            places[i] = ranks - 1 - i;
            places[ranks + i] = places[i] * (MPI_Aint) sizeof(int);
            ints[i] = MPI_INT;
            in[places[i]] = 100 * me + i + turn;
        }
        MPI_Request request = MPI_REQUEST_NULL;
        if (0 == turn % 3) {
            MPI_Alltoallv_c(in, counts, places, MPI_INT, out, counts, places, MPI_INT,
                            MPI_COMM_WORLD);
        } else if (1 == turn % 3) {
            MPI_Alltoallw_c(in, counts, places + ranks, ints, out, counts, places + ranks, ints,
                            MPI_COMM_WORLD);
        } else {
            MPI_Ialltoallv_c(in, counts, places, MPI_INT, out, counts, places, MPI_INT,
                             MPI_COMM_WORLD, &request);
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
        for (int i = 0; i < ranks; ++i) {
            EXPECT(100 * i + me + turn == out[places[i]]);
        }
    }
    free(counts);
    free(places);
    free(ints);
    free(in);
}

static void past_an_int(void)
{
    MPI_Count count = (MPI_Count) INT_MAX + 4099;
    unsigned char *data = allocate((size_t) count, 1);
    memset(data, me + 1, (size_t) count);
    MPI_Allreduce_c(MPI_IN_PLACE, data, count, MPI_UNSIGNED_CHAR, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(triangle(ranks) == data[0] && 0 == memcmp(data, data + 1, (size_t) count - 1));
    free(data);
}

/* The halves' intercommunicator is the library's, and their merger is bine's again. */
static void merger(void)
{
    MPI_Comm half;
    MPI_Comm inter;
    MPI_Comm merged;
    MPI_Comm_split(MPI_COMM_WORLD, me % 2, me, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - me % 2, 5, &inter);
    MPI_Barrier(inter);
    MPI_Intercomm_merge(inter, me % 2, &merged);
    expect_sum(merged, 2);
    MPI_Comm_free(&merged);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
}

/* The library's I/O layer makes communicators and barriers through the names that bine has too. */
static void file(void)
{
    MPI_File handle;
    int value = 0;
    EXPECT(MPI_SUCCESS
           == MPI_File_open(MPI_COMM_WORLD, "numbers", MPI_MODE_CREATE | MPI_MODE_RDWR,
                            MPI_INFO_NULL, &handle));
    MPI_File_write_at_all(handle, 4 * (MPI_Offset) me, &me, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(handle);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_sync(handle);
    MPI_File_read_at_all(handle, 4 * (MPI_Offset) (ranks - 1 - me), &value, 1, MPI_INT,
                         MPI_STATUS_IGNORE);
    EXPECT(ranks - 1 - me == value);
    MPI_File_close(&handle);
}

/* The ranks reach MPI_Finalize at different times, and some have sent without receiving. */
static void uneven_end(void)
{
    static char data[1 << 18];
    data[0] = (char) (0 == me);
    MPI_Bcast(data, sizeof(data), MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_Gather(data, 1, MPI_CHAR, data + 1, 1, MPI_CHAR, 1, MPI_COMM_WORLD);
    EXPECT(1 == data[1 == me ? ranks : 0]);
}

#define SCENE(name)                                                                                \
    {                                                                                              \
#        name, name                                                                                \
    }

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {SCENE(all_communicators), SCENE(threads),    SCENE(wildcard), SCENE(errors),
                  SCENE(truncation),        SCENE(attributes), SCENE(types),    SCENE(large_forms),
                  SCENE(past_an_int),       SCENE(merger),     SCENE(file),     SCENE(uneven_end)};
    EXPECT(2 == argc);
    int level = 0 == strcmp(argv[1], "threads") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(NULL, NULL, level, &level);
    me = rank_in(MPI_COMM_WORLD);
    ranks = size_of(MPI_COMM_WORLD);
    int index = 0;
    while (0 != strcmp(argv[1], scenes[index].name)) {
        EXPECT(++index < LENGTH(scenes));
    }
    scenes[index].play();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
