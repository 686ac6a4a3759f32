/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Random nested datatypes against a list of their bytes' places, which is worked out here. Each is
 * broadcast to and from plain bytes, and gathered into itself.
 *
 * usage: datatypes TYPES LONGEST_BYTES
 */

#include "tools/analysis/dice.h"
#include "mpi/expect.h"

#include <string.h>

#define MOST_BYTES 20000
#define MOST_PARTS 300
#define GAP 0xEE

/* Its lower bound is 0, and no two of its bytes coincide. */
typedef struct shape_t {
    MPI_Datatype type;
    int extent;
    int size;
    int *places;
} shape_t;

static bine_dice_t dice;

static shape_t draw_number(void)
{
    const MPI_Datatype numbers[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE};
    int kind = bine_roll(&dice, LENGTH(numbers));
    shape_t shape = {.extent = 1 << kind, .size = 1 << kind, .places = allocate(8, sizeof(int))};
    MPI_Type_dup(numbers[kind], &shape.type);
    for (int i = 0; i < shape.size; ++i) {
        shape.places[i] = i;
    }
    return shape;
}

static void shape_free(shape_t *shape)
{
    MPI_Type_free(&shape->type);
    free(shape->places);
}

static void add_places(shape_t *whole, const shape_t *part, int start, int count)
{
    for (int i = 0; i < count * part->size; ++i) {
        whole->places[whole->size++] =
            start + i / part->size * part->extent + part->places[i % part->size];
    }
}

static int draw_gap(void)
{
    return bine_roll(&dice, 2) * bine_roll(&dice, 9);
}

/* Forwards or backwards. */
static MPI_Datatype make_vector(shape_t *whole, const shape_t *part, int count, int length)
{
    int stride = length * part->extent + draw_gap();
    bool is_backwards = 0 == bine_roll(&dice, 4) && count > 1 && stride > length;
    MPI_Aint first = is_backwards ? (MPI_Aint) (count - 1) * stride : 0;
    for (int i = 0; i < count; ++i) {
        add_places(whole, part, (is_backwards ? count - 1 - i : i) * stride, length);
    }
    whole->extent = count * stride;
    MPI_Datatype vector;
    MPI_Datatype moved;
    MPI_Type_create_hvector(count, length, is_backwards ? -stride : stride, part->type, &vector);
    MPI_Type_create_hindexed_block(1, 1, &first, vector, &moved);
    MPI_Type_free(&vector);
    return moved;
}

static MPI_Datatype make_struct(shape_t *whole, const shape_t parts[2], int count, int longest)
{
    int lengths[MOST_PARTS];
    MPI_Aint starts[MOST_PARTS];
    MPI_Datatype types[MOST_PARTS];
    for (int i = 0; i < count; ++i) {
        const shape_t *part = &parts[bine_roll(&dice, 2)];
        lengths[i] = 0 == i ? 1 : bine_roll(&dice, longest + 1);
        starts[i] = whole->extent + draw_gap();
        types[i] = part->type;
        add_places(whole, part, (int) starts[i], lengths[i]);
        whole->extent = (int) starts[i] + lengths[i] * part->extent;
    }
    MPI_Datatype type;
    MPI_Type_create_struct(count, lengths, starts, types, &type);
    return type;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static shape_t draw_shape(int depth)
{
    if (0 == depth) {
        return draw_number();
    }
    shape_t parts[2] = {draw_shape(depth - 1), draw_shape(bine_roll(&dice, depth))};
    int room = MOST_BYTES / (parts[0].size > parts[1].size ? parts[0].size : parts[1].size);
    int length = 1 + bine_roll(&dice, room < 3 ? room : 3);
    int most = 0 == bine_roll(&dice, 4) ? MOST_PARTS : 4;
    int count = 1 + bine_roll(&dice, room / length < most ? room / length : most);

    shape_t shape = {.places = allocate(MOST_BYTES, sizeof(int))};
    MPI_Datatype type = bine_roll(&dice, 2) ? make_vector(&shape, parts, count, length)
                                            : make_struct(&shape, parts, count, length);
    shape.extent += draw_gap();
    MPI_Type_create_resized(type, 0, shape.extent, &shape.type);
    MPI_Type_free(&type);
    shape_free(&parts[0]);
    shape_free(&parts[1]);
    return shape;
}

static void check(const shape_t *shape, int count)
{
    int rank = rank_in(MPI_COMM_WORLD);
    int ranks = size_of(MPI_COMM_WORLD);
    size_t bytes = (size_t) count * (size_t) shape->size;
    size_t span = (size_t) count * (size_t) shape->extent;
    unsigned char *packed = allocate(bytes, 1);
    unsigned char *laid_out = memset(allocate(span, 1), GAP, span);
    unsigned char *found = allocate((size_t) ranks, span);
    size_t size = (size_t) shape->size;
    for (size_t i = 0; i < bytes; ++i) {
        packed[i] = (unsigned char) (i * 2654435761U >> 24);
        laid_out[i / size * (size_t) shape->extent + (size_t) shape->places[i % size]] = packed[i];
    }

    /* Rank 0 alone has plain bytes. */
    for (int root = 0; root < 2; ++root) {
        unsigned char *right = 0 == rank ? packed : laid_out;
        memset(found, GAP, span);
        MPI_Bcast(root == rank ? right : found, 0 == rank ? (int) bytes : count,
                  0 == rank ? MPI_BYTE : shape->type, root, MPI_COMM_WORLD);
        EXPECT(root == rank || 0 == memcmp(found, right, 0 == rank ? bytes : span));
    }
    memset(found, GAP, (size_t) ranks * span);
    MPI_Allgather(laid_out, count, shape->type, found, count, shape->type, MPI_COMM_WORLD);
    for (int block = 0; block < ranks; ++block) {
        EXPECT(0 == memcmp(found + (size_t) block * span, laid_out, span));
    }
    free(packed);
    free(laid_out);
    free(found);
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    EXPECT(3 == argc);
    for (int seed = 0; seed < number_from(argv[1]); ++seed) {
        dice = (bine_dice_t){.seed = seed};
        shape_t shape = draw_shape(1 + bine_roll(&dice, 4));
        MPI_Type_commit(&shape.type);
        check(&shape, 1 + (bine_roll(&dice, number_from(argv[2])) >> 4 * (seed % 3)) / shape.size);
        shape_free(&shape);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
