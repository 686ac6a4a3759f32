/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/shm/segment.h"

#include "runtime/exchange.h"
#include "runtime/shm/remote.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* How the node's first member tells the others where its open file is. */
typedef struct invitation_t {
    int failure;
    pid_t process;
    int descriptor;
    dev_t device;
    ino_t inode;
} invitation_t;

static atomic_size_t owned_bytes;

static size_t ring_bytes(void)
{
    size_t page = (size_t) sysconf(_SC_PAGESIZE);
    return (sizeof(bine_ring_t) + page - 1) / page * page;
}

static invitation_t create_file(const bine_shm_request_t *request)
{
    int file = open(request->directory, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    struct stat status;
    if (file < 0 || 0 != ftruncate(file, (off_t) (ring_bytes() * (size_t) request->node.size))
        || 0 != fstat(file, &status)) {
        return (invitation_t){.failure = errno, .descriptor = file};
    }
    return (invitation_t){0, getpid(), file, status.st_dev, status.st_ino};
}

/* Returns a descriptor, or -1 with errno set. */
static int open_invited(const invitation_t *invitation)
{
    char path[64];
    snprintf(path, sizeof(path), "/proc/%ld/fd/%d", (long) invitation->process,
             invitation->descriptor);
    /* In a container the number may be some other process's. */
    struct stat status;
    if (0 != stat(path, &status)) {
        return -1;
    }
    if (status.st_dev != invitation->device || status.st_ino != invitation->inode) {
        errno = ESRCH;
        return -1;
    }
    return open(path, O_RDWR | O_CLOEXEC);
}

static int pass_invitation(const bine_shm_request_t *request, invitation_t *invitation)
{
    const bine_team_t *node = &request->node;
    if (0 != node->me) {
        return MCA_PML_CALL(recv(invitation, sizeof(*invitation), MPI_BYTE, bine_team_rank(node, 0),
                                 MCA_COLL_BASE_TAG_BCAST, request->comm, MPI_STATUS_IGNORE));
    }
    int error = OMPI_SUCCESS;
    for (int member = 1; member < node->size && OMPI_SUCCESS == error; ++member) {
        error = MCA_PML_CALL(send(invitation, sizeof(*invitation), MPI_BYTE,
                                  bine_team_rank(node, member), MCA_COLL_BASE_TAG_BCAST,
                                  MCA_PML_BASE_SEND_STANDARD, request->comm));
    }
    return error;
}

/* Returns a failure, or 0. Whatever it got so far is in `*result`, for bine_shm_destroy(). */
static int attach(const bine_shm_request_t *request, int file, bine_shm_t **result)
{
    bine_shm_t *shm = calloc(1, sizeof(*shm));
    *result = shm;
    if (NULL == shm) {
        return ENOMEM;
    }
    shm->ring_bytes = ring_bytes();
    shm->size = request->node.size;
    shm->me = request->node.me;
    shm->process = getpid();
    shm->comm = request->comm;
    shm->single_copy_bytes = request->single_copy_bytes;
    shm->may_write_to = BINE_SHM_CELLS;

    if (atomic_fetch_add(&owned_bytes, shm->ring_bytes) + shm->ring_bytes > request->limit_bytes) {
        return BINE_SHM_OVER_LIMIT;
    }

    /* Each member allocates its own ring: near its core, and now, when a full disk is no signal. */
    int failure;
    do {
        failure = posix_fallocate(file, (off_t) (shm->ring_bytes * (size_t) shm->me),
                                  (off_t) shm->ring_bytes);
    } while (EINTR == failure); /* a profiler's timer, say */
    if (0 != failure) {
        return failure;
    }
    void *rings = mmap(NULL, shm->ring_bytes * (size_t) shm->size, PROT_READ | PROT_WRITE,
                       MAP_SHARED, file, 0);
    if (MAP_FAILED == rings) {
        return errno;
    }
    shm->rings = rings;
    /* A forked child would keep the memory of the whole node allocated for as long as it lives. */
    madvise(rings, shm->ring_bytes * (size_t) shm->size, MADV_DONTFORK);

    bine_shm_ring(shm, shm->me)->cores =
        0 != request->cores ? request->cores : sysconf(_SC_NPROCESSORS_ONLN);
    return 0;
}

int bine_shm_create(const bine_shm_request_t *request, bine_shm_t **shm, int *failure)
{
    invitation_t invitation =
        0 == request->node.me ? create_file(request) : (invitation_t){.descriptor = -1};
    int file = invitation.descriptor;
    int error = pass_invitation(request, &invitation);

    *shm = NULL;
    *failure = invitation.failure;
    if (OMPI_SUCCESS == error && 0 == *failure) {
        file = 0 == request->node.me ? file : open_invited(&invitation);
        *failure = file < 0 ? errno : attach(request, file, shm);
    }
    /* This also keeps the first member's file open until the others have it. */
    if (OMPI_SUCCESS == error) {
        uint64_t worst = (uint64_t) *failure;
        error = bine_exchange_maxima(&worst, 1, request->comm);
        *failure = (int) worst;
    }
    if (file >= 0) {
        close(file);
    }

    if (OMPI_SUCCESS != error || 0 != *failure || NULL == *shm) {
        bine_shm_destroy(*shm);
        *shm = NULL;
        return error;
    }
    /* This decides how payloads are cut, so all go by the first member's view. */
    (*shm)->is_crowded = (*shm)->size > bine_shm_ring(*shm, 0)->cores;
    /* Members that take turns on a core would time the scheduler. */
    (*shm)->holds_trials = request->allows_trials && !(*shm)->is_crowded;
    /* A member that gives up after a fault could not stop the others from writing to its buffer. */
    (*shm)->has_single_copy =
        !bine_survives_faults() && bine_remote_works(*shm, request->allows_single_copy);
    return OMPI_SUCCESS;
}

void bine_shm_destroy(bine_shm_t *shm)
{
    if (NULL == shm) {
        return;
    }
    if (NULL != shm->rings) {
        munmap(shm->rings, shm->ring_bytes * (size_t) shm->size);
    }
    atomic_fetch_sub(&owned_bytes, shm->ring_bytes);
    free(shm);
}
