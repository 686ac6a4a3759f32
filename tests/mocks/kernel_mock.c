/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Preloaded into the ranks, to watch or spoil the system calls behind shared memory. Each rank
 * prints "copied BYTES" at exit: what bine moved by single copy, apart from probes of a word. It
 * also prints "refused COPIES". Open MPI's own single copies pass untouched.
 *
 * With MOCK_YAMA, which names a directory, bine reaches only the processes in which it has called
 * PR_SET_PTRACER.
 *
 * MOCK_FAULT names what happens to the rank MOCK_RANK:
 *   no-read, no-write   the kernel refuses that direction of single copy
 *   slow-copy           every single copy takes 20 ms
 *   interrupt           a signal interrupts every other allocation
 *   no-room             its part of the file cannot be allocated
 *   kill-in-set-up      SIGKILL while the file is open
 *   kill-in-use         SIGKILL in the middle of a collective
 */

#ifndef _GNU_SOURCE
#    define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static long copied_bytes;
static long refusals;

static bool has_value(const char *variable, const char *value)
{
    const char *actual = getenv(variable);
    return NULL != actual && NULL != value && 0 == strcmp(actual, value);
}

static bool suffers(const char *fault)
{
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    return has_value("MOCK_FAULT", fault)
           && has_value("MOCK_RANK", NULL != rank ? rank : getenv("PMI_RANK"));
}

/* bine may be part of libmpi, so it is told by what it is not. */
static bool is_a_transport(const void *caller)
{
    Dl_info info;
    const char *file = 0 != dladdr(caller, &info) ? strrchr(info.dli_fname, '/') : NULL;
    return NULL != file
           && (NULL != strstr(file, "mca_btl_") || NULL != strstr(file, "mca_smsc_")
               || NULL != strstr(file, "libopen-pal") || NULL != strstr(file, "libuc"));
}

/* The file that stands for a process's consent to be traced. NULL without MOCK_YAMA. */
static const char *consent_of(pid_t process)
{
    static char path[4096];
    const char *directory = getenv("MOCK_YAMA");
    if (NULL == directory) {
        return NULL;
    }
    snprintf(path, sizeof(path), "%s/%d", directory, (int) process);
    return path;
}

int prctl(int option, ...)
{
    unsigned long values[4];
    va_list arguments;
    va_start(arguments, option);
    for (int i = 0; i < 4; ++i) {
        values[i] = va_arg(arguments, unsigned long);
    }
    va_end(arguments);
    int result = (int) syscall(SYS_prctl, option, values[0], values[1], values[2], values[3]);
    const char *consent = PR_SET_PTRACER == option ? consent_of(getpid()) : NULL;
    if (NULL != consent && 0 != values[0] && !is_a_transport(__builtin_return_address(0))) {
        return close(creat(consent, 0600));
    }
    return result;
}

static ssize_t copy(const void *caller, long call, pid_t process, const struct iovec *local,
                    unsigned long local_count, const struct iovec *remote,
                    unsigned long remote_count, unsigned long flags)
{
    if (is_a_transport(caller)) {
        return syscall(call, process, local, local_count, remote, remote_count, flags);
    }
    const char *consent = consent_of(process);
    if (suffers(SYS_process_vm_readv == call ? "no-read" : "no-write")
        || (NULL != consent && 0 != access(consent, F_OK))) {
        ++refusals;
        errno = EPERM;
        return -1;
    }
    long bytes = syscall(call, process, local, local_count, remote, remote_count, flags);
    refusals += bytes < 0;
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
    return copy(__builtin_return_address(0), SYS_process_vm_readv, pid, lvec, liovcnt, rvec,
                riovcnt, flags);
}

ssize_t process_vm_writev(pid_t pid, const struct iovec *lvec, unsigned long liovcnt,
                          const struct iovec *rvec, unsigned long riovcnt, unsigned long flags)
{
    return copy(__builtin_return_address(0), SYS_process_vm_writev, pid, lvec, liovcnt, rvec,
                riovcnt, flags);
}

int posix_fallocate(int fd, off_t offset, off_t len)
{
    static int calls;
    if (suffers("kill-in-set-up")) {
        raise(SIGKILL);
    }
    if (suffers("no-room")) {
        return ENOSPC;
    }
    if (suffers("interrupt") && 1 == ++calls % 2) {
        return EINTR;
    }
    return 0 == fallocate(fd, 0, offset, len) ? 0 : errno;
}

__attribute__((destructor)) static void print_copied_bytes(void)
{
    printf("copied %ld\nrefused %ld\n", copied_bytes, refusals);
}
