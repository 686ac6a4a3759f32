/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* Arguments as Fortran programs pass them. */

#include "mpi/case/forms.h"
#include "mpi/habits/scenes.h"

#include <string.h>
#include <unistd.h>

#define COUNT 1000

/* With 8-byte integers, the bindings convert the arrays, and free theirs when the call returns. */
void arrays_are_freed(void)
{
    MPI_Datatype every_other = MPI_DATATYPE_NULL;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &every_other);
    MPI_Type_commit(&every_other);
    for (form_t form = FORM_NONBLOCKING; form <= FORM_PERSISTENT; ++form) {
        int *send = counting(COUNT, me * COUNT);
        int *receive = allocate(2 * (size_t) ranks * COUNT, sizeof(int));
        int *counts = counting(2 * ranks, 0);
        for (int rank = 0; rank < ranks; ++rank) {
            counts[rank] = COUNT;
            counts[ranks + rank] = rank * COUNT;
        }
        MPI_Request request = MPI_REQUEST_NULL;
        usleep(0 == me ? 0 : 50000);
        CALL_FORM(form, &request, Allgatherv, Iallgatherv, send, COUNT, MPI_INT, receive, counts,
                  counts + ranks, every_other, MPI_COMM_WORLD);
        memset(counts, 0x7f, 2 * (size_t) ranks * sizeof(int));
        if (FORM_PERSISTENT == form) {
            MPI_Start(&request);
        }
        EXPECT(MPI_SUCCESS == MPI_Wait(&request, MPI_STATUS_IGNORE));
        for (int i = 0; i < ranks * COUNT; ++i) {
            EXPECT(i == receive[2 * (size_t) i]);
        }
        if (FORM_PERSISTENT == form) {
            MPI_Request_free(&request);
        }
        free(counts);
        free(receive);
        free(send);
    }
    MPI_Type_free(&every_other);
}

/* On two ranks (open-mpi/ompi 13564). Prints how many cases it has checked. */
void quad_precision(void)
{
    int checked = 0;
#if defined(MPI_REAL16) && defined(MPI_COMPLEX32) && defined(__x86_64__)
    __extension__ typedef __float128 real16_t;
    const struct {
        MPI_Datatype type;
        MPI_Op op;
        double results[2];
    } cases[] = {{MPI_REAL16, MPI_SUM, {3.5, -3}},    {MPI_REAL16, MPI_PROD, {2.8125, 2}},
                 {MPI_REAL16, MPI_MIN, {1.25, -2}},   {MPI_REAL16, MPI_MAX, {2.25, -1}},
                 {MPI_COMPLEX32, MPI_SUM, {3.5, -3}}, {MPI_COMPLEX32, MPI_PROD, {0.8125, -4.75}}};
    for (; checked < LENGTH(cases); ++checked) {
        real16_t values[] = {1.25 + me, -1 - me};
        EXPECT(MPI_SUCCESS
               == MPI_Allreduce(MPI_IN_PLACE, values, MPI_REAL16 == cases[checked].type ? 2 : 1,
                                cases[checked].type, cases[checked].op, MPI_COMM_WORLD));
        EXPECT(cases[checked].results[0] == values[0] && cases[checked].results[1] == values[1]);
    }
#endif
    printf("checked %d\n", checked);
}
