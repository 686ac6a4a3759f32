/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/discovery/node_memory.h"

#include "core/plan/arithmetic.h"
#include "engine/run/route.h"
#include "engine/shm/descriptor.h"
#include "common/discovery/exchange.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/*
 * bine takes at most 1/8 of a directory's free space. Open MPI's own files there grow page by page,
 * and it dies of SIGBUS if the directory fills up.
 */
#define SHARE_OF_DIRECTORY 8

/* The first member sends this after the file descriptor, so that the receiver can verify it. */
typedef struct invitation_t {
    int64_t failure;
    uint64_t device;
    uint64_t inode;
} invitation_t;

static atomic_size_t owned_bytes;

static size_t in_whole_pages(size_t bytes)
{
    size_t page = (size_t) sysconf(_SC_PAGESIZE);
    return (bytes + page - 1) / page * page;
}

/* The part of a region that is allocated from the start. */
static size_t allocated_bytes_for(int members)
{
    return in_whole_pages(bine_shm_spill_offset(members) + BINE_SHM_FIRST_SPILL_BYTES);
}

static size_t region_bytes_for(int members)
{
    return in_whole_pages(bine_shm_region_bytes(members));
}

/* Exceeding RLIMIT_FSIZE would raise SIGXFSZ, and not just return an error. */
static bool exceeds_file_size_limit(size_t bytes)
{
    struct rlimit limit;
    return 0 == getrlimit(RLIMIT_FSIZE, &limit) && bytes > limit.rlim_cur;
}

static invitation_t create_file(const char *directory, int members, int *file)
{
    size_t bytes = region_bytes_for(members) * (size_t) members;
    struct statvfs room;
    if (exceeds_file_size_limit(bytes)) {
        return (invitation_t){.failure = EFBIG};
    }
    if (0 == statvfs(directory, &room) && 0 != room.f_blocks
        && allocated_bytes_for(members) * (size_t) members
               > room.f_bavail * room.f_frsize / SHARE_OF_DIRECTORY) {
        return (invitation_t){.failure = ENOSPC};
    }
    *file = '\0' == directory[0]
                ? memfd_create("coll-bine", MFD_CLOEXEC)
                : open(directory, O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    struct stat status;
    if (*file < 0 || 0 != ftruncate(*file, (off_t) bytes) || 0 != fstat(*file, &status)) {
        return (invitation_t){.failure = errno};
    }
    return (invitation_t){0, status.st_dev, status.st_ino};
}

static int invite(bine_host_comm_t *comm, int rank, invitation_t invitation, int file)
{
    uint64_t name;
    int error = bine_host_receive(&name, &(size_t){sizeof(name)}, rank, BINE_HOST_SPARE_TAG, comm);
    if (BINE_SUCCESS != error) {
        return error;
    }
    if (0 == invitation.failure && 0 != bine_descriptor_send(name, file)) {
        invitation.failure = errno;
    }
    return bine_host_send(&invitation, sizeof(invitation), rank, BINE_HOST_SPARE_TAG, false, comm);
}

static int ask_for_file(bine_host_comm_t *comm, int first_rank, int *file, int *failure)
{
    uint64_t name = 0;
    int listener = bine_descriptor_listen(&name);
    *failure = listener < 0 ? errno : 0;
    invitation_t invitation;
    int error = bine_host_send(&name, sizeof(name), first_rank, BINE_HOST_SPARE_TAG, false, comm);
    if (BINE_SUCCESS == error) {
        error = bine_host_receive(&invitation, &(size_t){sizeof(invitation)}, first_rank,
                                  BINE_HOST_SPARE_TAG, comm);
    }
    if (BINE_SUCCESS == error && 0 == *failure && 0 == (*failure = (int) invitation.failure)) {
        struct stat status;
        *file = bine_descriptor_receive(listener);
        if (*file < 0 || 0 != fstat(*file, &status)) {
            *failure = errno;
        } else if (status.st_dev != invitation.device || status.st_ino != invitation.inode) {
            *failure = EPERM; /* anybody can send to the socket */
        }
    }
    if (listener >= 0) {
        close(listener);
    }
    return error;
}

/* Valgrind does not see what another process writes, and would call it uninitialised. */
static bool is_under_valgrind(void)
{
    const char *libraries = getenv("LD_PRELOAD");
    return NULL != libraries && NULL != strstr(libraries, "vgpreload");
}

/* A memfd's file system has no size. Ask the file, as the first member's settings chose it. */
static bool is_in_directory(int file)
{
    struct statvfs room;
    return 0 != fstatvfs(file, &room) || 0 != room.f_blocks;
}

/* Returns a failure, or 0. */
static int attach(int file, const bine_team_t *node, const bine_node_memory_settings_t *settings,
                  bine_node_memory_t *memory)
{
    size_t bytes = region_bytes_for(node->size);
    memory->allocated_bytes = allocated_bytes_for(node->size);
    size_t owned =
        atomic_fetch_add(&owned_bytes, memory->allocated_bytes) + memory->allocated_bytes;
    if (owned > settings->limit_bytes) {
        return BINE_NODE_MEMORY_OVER_LIMIT;
    }
    if (exceeds_file_size_limit(bytes * (size_t) node->size)) {
        return EFBIG;
    }
    /*
     * Each member allocates its own region, so that it lies near its core. It does so now, when a
     * lack of space is an error and not a SIGBUS.
     */
    int failure;
    do {
        failure = posix_fallocate(file, (off_t) (bytes * (size_t) node->me),
                                  (off_t) memory->allocated_bytes);
    } while (EINTR == failure); /* a profiler's timer, say */
    if (0 != failure) {
        return failure;
    }
    void *regions =
        mmap(NULL, bytes * (size_t) node->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (MAP_FAILED == regions) {
        return errno;
    }
    memory->regions = regions;
    memory->mapped_bytes = bytes * (size_t) node->size;
    /* A forked child would keep the memory of the whole node allocated for as long as it lives. */
    madvise(regions, memory->mapped_bytes, MADV_DONTFORK);

    /* A region in a directory never grows: once that is full, a new page would raise SIGBUS. */
    size_t growth = is_in_directory(file) ? 0 : settings->limit_bytes - owned;
    growth = bine_min_size(growth, BINE_SHM_SPILL_BYTES - BINE_SHM_FIRST_SPILL_BYTES);
    /* A rank that gives up after a fault could not stop the others from writing to its buffer. */
    bine_shm_options_t options = {settings->allows_single_copy && !bine_host_survives_faults(),
                                  !is_under_valgrind(), BINE_SHM_FIRST_SPILL_BYTES + growth};
    if (options.allows_single_copy) {
        /* Under Yama, only ancestors may otherwise read this process. vader does the same. */
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0, 0, 0);
    }
    memory->shm = bine_shm_join(regions, bytes, node->size, node->me, options);
    if (NULL == memory->shm) {
        return ENOMEM;
    }
    bine_bell_watch(memory->shm);
    return 0;
}

int bine_node_memory_create(bine_host_comm_t *comm, const bine_team_t *node,
                            const bine_node_memory_settings_t *settings, bine_node_memory_t *memory,
                            int *failure)
{
    int file = -1;
    int error = BINE_SUCCESS;
    if (0 == node->me) {
        invitation_t invitation = create_file(settings->directory, node->size, &file);
        *failure = (int) invitation.failure;
        for (int member = 1; member < node->size && BINE_SUCCESS == error; ++member) {
            error = invite(comm, bine_team_rank(node, member), invitation, file);
        }
    } else {
        error = ask_for_file(comm, bine_team_rank(node, 0), &file, failure);
    }
    if (BINE_SUCCESS == error) {
        uint64_t worst =
            (uint64_t) (0 != *failure ? *failure : attach(file, node, settings, memory));
        error = bine_exchange_among(node, &worst, 1, comm);
        *failure = (int) worst;
    }
    if (file >= 0) {
        close(file);
    }
    if (BINE_SUCCESS != error || 0 != *failure || NULL == memory->shm) {
        bine_node_memory_destroy(memory);
        return error;
    }
    int cores = 0 != settings->cores ? settings->cores : bine_shm_core_count(memory->shm);
    memory->shm->is_oversubscribed = node->size > cores;
    return BINE_SUCCESS;
}

void bine_node_memory_destroy(bine_node_memory_t *memory)
{
    if (NULL != memory->shm) {
        bine_bell_unwatch(memory->shm);
        bine_shm_free(memory->shm);
    }
    if (NULL != memory->regions) {
        munmap(memory->regions, memory->mapped_bytes);
    }
    atomic_fetch_sub(&owned_bytes, memory->allocated_bytes);
    *memory = (bine_node_memory_t){0};
}
