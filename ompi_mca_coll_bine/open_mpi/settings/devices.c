/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "open_mpi/settings/devices.h"

#include "coll_bine.h"
#include "open_mpi/settings/pml.h"

#include <glob.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

bool bine_host_expects_devices;

/* Sites install one image on nodes with and without GPUs, so a loaded module is not enough. */
static const struct {
    const char *ucx_module;
    const char *device_files;
} kinds[] = {
    {"/libuct_cuda.so", "/dev/nvidia[0-9]*"},
    {"/libuct_cuda.so", "/dev/dxg"}, /* under WSL */
    {"/libuct_rocm.so", "/dev/kfd"},
    {"/libuct_ze.so", "/dev/dri/renderD*"},
    {"/libuct_gaudi.so", "/dev/accel/accel[0-9]*"},
};

static bool has_hidden_devices;

/* A job that was given none of its node's GPUs sees their files, but may not open them. */
static bool can_open_any(const char *pattern)
{
    glob_t files = {0};
    int error = glob(pattern, GLOB_NOSORT, NULL, &files);
    bool can_open = GLOB_NOSPACE == error; /* the safe answer */
    for (size_t i = 0; 0 == error && i < files.gl_pathc; ++i) {
        can_open |= 0 == access(files.gl_pathv[i], R_OK | W_OK);
    }
    globfree(&files);
    return can_open;
}

static int is_module_with_device(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void) size;
    (void) unused;
    for (size_t i = 0; i < sizeof(kinds) / sizeof(kinds[0]); ++i) {
        if (NULL != strstr(library->dlpi_name, kinds[i].ucx_module)
            && can_open_any(kinds[i].device_files)) {
            return 1;
        }
    }
    return 0;
}

void mca_coll_bine_find_devices(void)
{
    bool is_wanted = !bine_settings.host_buffers;
    bine_host_expects_devices = is_wanted && bine_has_accelerator();
    has_hidden_devices = is_wanted && MCA_COLL_BINE_UCX == mca_coll_bine_pml
                         && !(bine_host_expects_devices && BINE_HAS_ACCELERATOR_UNDER_UCX)
                         && 0 != dl_iterate_phdr(is_module_with_device, NULL);
}

bool mca_coll_bine_has_hidden_devices(void)
{
    return has_hidden_devices;
}
