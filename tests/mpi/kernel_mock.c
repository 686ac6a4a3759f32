/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Preloaded into the ranks, to watch or spoil the system calls behind shared memory. Each rank
 * prints "copied BYTES" at exit: what it moved by single copy, apart from the probes of a word
 * that bine and UCX make at set-up.
 *
 * MOCK_FAULT names what happens to the rank MOCK_RANK:
 *   no-read, no-write   the kernel refuses that direction of single copy
 *   slow-copy           every single copy takes 20 ms
 *   interrupt           a signal interrupts every other allocation
 *   kill-in-set-up      SIGKILL while the file is open
 *   kill-in-use         SIGKILL in the middle of a collective
 */

#ifndef _GNU_SOURCE
#    define _GNU_SOURCE
#endif

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static long copied_bytes;

static bool has_value(const char *variable, const char *value)
{
    const char *actual = getenv(variable);
    return NULL != actual && NULL != value && 0 == strcmp(actual, value);
}

static bool suffers(const char *fault)
{
    return has_value("MOCK_FAULT", fault) && has_value("MOCK_RANK", getenv("OMPI_COMM_WORLD_RANK"));
}

static ssize_t copy(long call, pid_t process, const struct iovec *local, unsigned long local_count,
                    const struct iovec *remote, unsigned long remote_count, unsigned long flags)
{
    if (suffers(SYS_process_vm_readv == call ? "no-read" : "no-write")) {
        errno = EPERM;
        return -1;
    }
    long bytes = syscall(call, process, local, local_count, remote, remote_count, flags);
    if (bytes > (long) sizeof(void *)) {
        copied_bytes += bytes;
        if (suffers("slow-copy")) {
            usleep(20000);
        }
        if (suffers("kill-in-use")) {
            raise(SIGKILL);
        }
    }
    return bytes;
}

ssize_t process_vm_readv(pid_t pid, const struct iovec *lvec, unsigned long liovcnt,
                         const struct iovec *rvec, unsigned long riovcnt, unsigned long flags)
{
    return copy(SYS_process_vm_readv, pid, lvec, liovcnt, rvec, riovcnt, flags);
}

ssize_t process_vm_writev(pid_t pid, const struct iovec *lvec, unsigned long liovcnt,
                          const struct iovec *rvec, unsigned long riovcnt, unsigned long flags)
{
    return copy(SYS_process_vm_writev, pid, lvec, liovcnt, rvec, riovcnt, flags);
}

int posix_fallocate(int fd, off_t offset, off_t len)
{
    static int calls;
    if (suffers("kill-in-set-up")) {
        raise(SIGKILL);
    }
    if (suffers("interrupt") && 1 == ++calls % 2) {
        return EINTR;
    }
    return 0 == fallocate(fd, 0, offset, len) ? 0 : errno;
}

__attribute__((destructor)) static void print_copied_bytes(void)
{
    printf("copied %ld\n", copied_bytes);
}
