/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Stands in for the allocator and the PML, and fails one of the calls that the plugin makes to
 * them. Calls from anywhere else pass.
 */

#ifndef TESTS_INJECTION_SABOTEUR_H
#define TESTS_INJECTION_SABOTEUR_H

typedef enum resource_t {
    RESOURCE_MEMORY, /* the heap, and shared memory */
    RESOURCE_PML,
    RESOURCE_COUNT
} resource_t;

/* After MPI_Init, and before MPI_Finalize. */
void saboteur_install(void);
void saboteur_remove(void);

/* Forgets which calls have had their turn to fail. */
void saboteur_start_over(void);

/*
 * Fails the first call for the resource that has not had its turn. Calls are counted for each place
 * in the code, so that those which a cache has made needless do not shift the others' turns.
 */
void saboteur_arm(resource_t resource);

/* The name of the function that was made to fail, or NULL if it never came to that. */
const char *saboteur_disarm(void);

#endif
