/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "tools/bench/sides.h"

#include "tools/bench/job.h"

#include <stdio.h>

/* Open MPI copies out a whole text, whatever length it has announced. */
#define TEXT_BYTES ((size_t) 1 << 20)

typedef struct collective_controls_t {
    MPI_T_cvar_handle algorithm;
    MPI_T_cvar_handle segment_size;
    MPI_T_cvar_handle radix;
    size_t initial_segment;
    int initial_radix;
} collective_controls_t;

static collective_controls_t controls[BINE_COLLECTIVE_COUNT];
static MPI_Comm with_bine;
static MPI_Comm stock;

/* The handle of coll_bine_<stem><suffix>, or MPI_T_CVAR_HANDLE_NULL. */
static MPI_T_cvar_handle open_parameter(const char *stem, const char *suffix)
{
    char name[128];
    int index = 0;
    int count = 0;
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    snprintf(name, sizeof(name), "coll_bine_%s%s", stem, suffix);
    if (MPI_SUCCESS != MPI_T_cvar_get_index(name, &index)
        || MPI_SUCCESS != MPI_T_cvar_handle_alloc(index, NULL, &handle, &count)) {
        return MPI_T_CVAR_HANDLE_NULL;
    }
    return handle;
}

static void close_parameter(MPI_T_cvar_handle *handle)
{
    if (MPI_T_CVAR_HANDLE_NULL != *handle) {
        MPI_T_cvar_handle_free(handle);
    }
}

/* Going on after a failure would put one algorithm's name on another's figures. */
static void write_parameter(MPI_T_cvar_handle handle, const void *value)
{
    if (MPI_T_CVAR_HANDLE_NULL == handle || MPI_SUCCESS != MPI_T_cvar_write(handle, value)) {
        bench_complain("cannot set a parameter of coll/bine. Is the plugin of release " BINE_VERSION
                       ", and is no parameter fixed by openmpi-mca-params-override.conf?");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

bool bench_sides_read(const char *stem, const char *suffix, void *value)
{
    MPI_T_cvar_handle handle = open_parameter(stem, suffix);
    bool is_read =
        MPI_T_CVAR_HANDLE_NULL != handle && MPI_SUCCESS == MPI_T_cvar_read(handle, value);
    close_parameter(&handle);
    return is_read;
}

char *bench_sides_read_text(const char *stem, const char *suffix)
{
    char *text = bench_resize(NULL, TEXT_BYTES, 1);
    text[0] = '\0';
    bench_sides_read(stem, suffix, text);
    return text;
}

static bool component_is_usable(void)
{
    int priority = 0;
    if (bench_any(!bench_sides_read("priority", "", &priority))) {
        return bench_complain("coll/bine is not loaded on every rank. Run `make install-user` or "
                              "`eval \"$(bine env)\"`, and do not leave it out of `--mca coll`.");
    }
    if (bench_any(priority < 0)) {
        return bench_complain("coll/bine is switched off by a negative coll_bine_priority");
    }
    return true;
}

static void make_strict(void)
{
    bool strict = true;
    MPI_T_cvar_handle handle = open_parameter("strict", "");
    write_parameter(handle, &strict);
    close_parameter(&handle);
}

static MPI_Comm duplicate_world(const char *preference)
{
    MPI_Info info;
    MPI_Comm comm;
    MPI_Info_create(&info);
    MPI_Info_set(info, "ompi_comm_coll_preference", preference);
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
    MPI_Info_free(&info);
    return comm;
}

/*
 * A peer such as han makes communicators of its own, and bine is on those. With every collective
 * set to fall back, stock is stock there too.
 */
static void step_aside(void)
{
    int fallback = BINE_FALLBACK;
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        write_parameter(controls[i].algorithm, &fallback);
    }
}

bool bench_sides_open(void)
{
    int provided = 0;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    if (!component_is_usable()) {
        MPI_T_finalize();
        return false;
    }
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        const char *name = bine_collective_name((bine_collective_t) i);
        controls[i].algorithm = open_parameter(name, "_algorithm");
        controls[i].segment_size = open_parameter(name, "_segment_size");
        controls[i].radix = open_parameter(name, "_radix");
        bench_sides_read(name, "_segment_size", &controls[i].initial_segment);
        bench_sides_read(name, "_radix", &controls[i].initial_radix);
    }
    make_strict();
    step_aside();
    /* Naming bine puts it on top even where the peer has the higher priority. */
    with_bine = duplicate_world("bine");
    stock = duplicate_world("^bine");
    return true;
}

void bench_sides_close(void)
{
    step_aside();
    MPI_Comm_free(&with_bine);
    MPI_Comm_free(&stock);
    for (int i = 0; i < BINE_COLLECTIVE_COUNT; ++i) {
        close_parameter(&controls[i].algorithm);
        close_parameter(&controls[i].segment_size);
        close_parameter(&controls[i].radix);
    }
    MPI_T_finalize();
}

size_t bench_sides_initial_segment(bine_collective_t collective)
{
    return controls[collective].initial_segment;
}

int bench_sides_initial_radix(bine_collective_t collective)
{
    return controls[collective].initial_radix;
}

MPI_Comm bench_sides_select(bine_collective_t collective, const bench_candidate_t *candidate)
{
    step_aside();
    if (NULL == candidate) {
        return stock;
    }
    write_parameter(controls[collective].algorithm, &candidate->number);
    if (MPI_T_CVAR_HANDLE_NULL != controls[collective].segment_size) {
        write_parameter(controls[collective].segment_size, &candidate->segment_bytes);
    }
    if (MPI_T_CVAR_HANDLE_NULL != controls[collective].radix) {
        write_parameter(controls[collective].radix, &candidate->radix);
    }
    return with_bine;
}
