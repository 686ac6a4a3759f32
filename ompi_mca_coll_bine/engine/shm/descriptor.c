/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/shm/descriptor.h"

#include <errno.h>
#include <inttypes.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct control_t {
    alignas(struct cmsghdr) char bytes[CMSG_SPACE(sizeof(int))];
} control_t;

/* A leading zero byte makes the name abstract. */
static struct sockaddr_un address_of(uint64_t name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "coll-bine-%" PRIx64, name);
    return address;
}

static int open_socket(void)
{
    return socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

static int close_and_fail(int file)
{
    int cause = errno;
    close(file);
    errno = cause;
    return -1;
}

int bine_descriptor_listen(uint64_t *name)
{
    int listener = 0 == getentropy(name, sizeof(*name)) ? open_socket() : -1;
    if (listener < 0) {
        return -1;
    }
    struct sockaddr_un address = address_of(*name);
    return 0 == bind(listener, (struct sockaddr *) &address, sizeof(address))
               ? listener
               : close_and_fail(listener);
}

/* A byte goes with the file, since an emulator may drop an empty message. */
int bine_descriptor_send(uint64_t name, int file)
{
    struct sockaddr_un address = address_of(name);
    control_t control = {{0}};
    struct msghdr message = {.msg_name = &address,
                             .msg_namelen = sizeof(address),
                             .msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof(control)};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = CMSG_LEN(sizeof(file));
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), &file, sizeof(file));

    int sender = open_socket();
    if (sender < 0) {
        return -1;
    }
    return sendmsg(sender, &message, 0) < 0 ? close_and_fail(sender) : close(sender);
}

int bine_descriptor_receive(int listener)
{
    control_t control = {{0}};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof(control)};
    if (recvmsg(listener, &message, MSG_CMSG_CLOEXEC) < 0) {
        return -1;
    }
    const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (NULL == header || SCM_RIGHTS != header->cmsg_type) {
        errno = EMFILE; /* the kernel drops a descriptor if the process has too many */
        return -1;
    }
    int file;
    memcpy(&file, CMSG_DATA(header), sizeof(file));
    return file;
}
