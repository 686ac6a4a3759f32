/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Puts a test's buffers on a device. A preloaded library has these functions: device_mock.c, or
 * device_cuda.c for a real GPU. Without one they are NULL.
 */

#ifndef TESTS_DEVICE_H
#define TESTS_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Makes a twin of host memory on the device, and returns the distance from the one to the other. */
intptr_t device_create_twin(const void *memory, size_t bytes) __attribute__((weak));
void device_update_twin(void *memory, size_t bytes, intptr_t distance, bool to_device)
    __attribute__((weak));
void device_free_twin(const void *memory, intptr_t distance) __attribute__((weak));

#endif
