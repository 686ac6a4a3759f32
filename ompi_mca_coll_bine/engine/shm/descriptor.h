/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Passes an open file to another process of the node, over an abstract Unix socket. Unlike
 * /proc/PID/fd, that works between user and PID namespaces, and for a process that is not dumpable.
 * Functions return -1 with errno set if they fail.
 */

#ifndef BINE_ENGINE_SHM_DESCRIPTOR_H
#define BINE_ENGINE_SHM_DESCRIPTOR_H

#include <stdint.h>

/* Opens a socket on which to receive one file, and gives it a random name. */
int bine_descriptor_listen(uint64_t *name);

int bine_descriptor_send(uint64_t name, int file);

/* This never waits, so the caller must know that the file has been sent. */
int bine_descriptor_receive(int listener);

#endif
