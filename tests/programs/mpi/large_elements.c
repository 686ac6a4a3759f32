/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Reduces elements of the given sizes with a commutative operation of the user's: dense and with
 * gaps, in and out of place, and with fewer and more elements than ranks.
 *
 * usage: large_elements BYTES...
 */

#include "mpi/expect.h"

typedef struct shape_t {
    size_t words;  /* in an element */
    size_t stride; /* from one word to the next */
    MPI_Datatype type;
    MPI_Op op;
} shape_t;

typedef enum form_t {
    TO_ALL,
    TO_LAST,
    SCATTERED,
    FORM_COUNT
} form_t;

static shape_t shape;

static void add(void *left, void *right, int *count, MPI_Datatype *type)
{
    EXPECT(shape.type == *type);
    for (size_t i = 0; i < (size_t) *count * shape.words; ++i) {
        ((unsigned *) right)[i * shape.stride] += ((const unsigned *) left)[i * shape.stride];
    }
}

static void check(form_t form, int count, bool in_place)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    int rank = rank_in(comm);
    int size = size_of(comm);
    size_t result_words = (size_t) count * shape.words;
    size_t words = result_words * (size_t) (SCATTERED == form ? size : 1);
    bool has_result = TO_LAST != form || size - 1 == rank;
    unsigned *input = allocate(words * shape.stride, sizeof(unsigned));
    unsigned *output = allocate(words * shape.stride, sizeof(unsigned));
    in_place = in_place && has_result;
    for (size_t i = 0; i < words; ++i) {
        (in_place ? output : input)[i * shape.stride] = (unsigned) (i + 1) * (unsigned) (rank + 1);
    }

    const void *source = in_place ? MPI_IN_PLACE : input;
    if (TO_ALL == form) {
        MPI_Allreduce(source, output, count, shape.type, shape.op, comm);
    } else if (TO_LAST == form) {
        MPI_Reduce(source, output, count, shape.type, shape.op, size - 1, comm);
    } else {
        MPI_Reduce_scatter_block(source, output, count, shape.type, shape.op, comm);
    }

    size_t first = SCATTERED == form ? (size_t) rank * result_words : 0;
    for (size_t i = 0; has_result && i < result_words; ++i) {
        EXPECT((unsigned) (first + i + 1) * (unsigned) triangle(size) == output[i * shape.stride]);
    }
    free(input);
    free(output);
}

static void check_shape(int words, int stride)
{
    shape.words = (size_t) words;
    shape.stride = (size_t) stride;
    MPI_Datatype vector = MPI_DATATYPE_NULL;
    MPI_Type_vector(words, 1, stride, MPI_UNSIGNED, &vector);
    MPI_Type_create_resized(vector, 0, (MPI_Aint) (shape.words * shape.stride * sizeof(unsigned)),
                            &shape.type);
    MPI_Type_commit(&shape.type);
    for (int form = 0; form < FORM_COUNT; ++form) {
        for (int in_place = 0; in_place < 2; ++in_place) {
            check((form_t) form, 1, in_place);
            check((form_t) form, size_of(MPI_COMM_WORLD) + 1, in_place);
        }
    }
    MPI_Type_free(&shape.type);
    MPI_Type_free(&vector);
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    MPI_Op_create(add, true, &shape.op);
    for (int i = 1; i < argc; ++i) {
        check_shape(number_from(argv[i]) / (int) sizeof(unsigned), 1);
        check_shape(number_from(argv[i]) / (int) sizeof(unsigned), 2);
    }
    MPI_Op_free(&shape.op);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
