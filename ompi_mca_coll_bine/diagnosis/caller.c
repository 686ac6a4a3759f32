/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/caller.h"

#include "diagnosis/host.h"
#include "engine/buffers/datatype.h"
#include "engine/lock.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

#define KNOWN_FRAMES 256

/* What is known of a return address. Finding it out takes the loader many microseconds. */
typedef struct frame_t {
    uintptr_t address;
    bool is_mpi;
    const char *function; /* if the address is in a function of MPI's interface */
    char object[sizeof(((bine_caller_t *) NULL)->object)];
    uintptr_t load_bias;
} frame_t;

static bine_lock_t lock = BINE_UNLOCKED;
static frame_t frames[KNOWN_FRAMES];

static void copy_text(char *to, size_t room, const char *text)
{
    size_t length = strnlen(text, room - 1);
    memcpy(to, text, length);
    to[length] = '\0';
}

static frame_t look_up(uintptr_t address)
{
    frame_t frame = {.address = address};
    Dl_info info;
    Dl_info own;
    struct link_map *map = NULL;
    if (0
            == dladdr1(bine_displace(NULL, (ptrdiff_t) address), &info, (void **) &map,
                       RTLD_DL_LINKMAP)
        || 0 == dladdr(frames, &own)) {
        return frame;
    }
    const char *slash = strrchr(map->l_name, '/');
    const char *symbol = NULL == info.dli_sname ? "" : info.dli_sname + ('P' == info.dli_sname[0]);
    frame.is_mpi = info.dli_fbase == own.dli_fbase
                   || bine_host_owns_library(NULL == slash ? map->l_name : slash + 1);
    frame.function = frame.is_mpi && 0 == strncmp(symbol, "MPI_", strlen("MPI_")) ? symbol : NULL;
    char path[PATH_MAX];
    if (NULL != realpath('\0' == map->l_name[0] ? "/proc/self/exe" : map->l_name, path)) {
        copy_text(frame.object, sizeof(frame.object), path);
    }
    frame.load_bias = map->l_addr;
    return frame;
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *found)
{
    bine_caller_t *caller = found;
    /* The return address may belong to the next line. */
    uintptr_t address = _Unwind_GetIP(context) - 1;
    frame_t *frame = &frames[(address * UINT64_C(0x9E3779B97F4A7C15) >> 32) % KNOWN_FRAMES];
    if (frame->address != address) {
        *frame = look_up(address);
    }
    if (NULL != frame->function && '\0' == caller->function[0]) {
        copy_text(caller->function, sizeof(caller->function), frame->function);
    }
    if (frame->is_mpi) {
        return _URC_NO_REASON;
    }
    copy_text(caller->object, sizeof(caller->object), frame->object);
    caller->address = '\0' == caller->object[0] ? 0 : address - frame->load_bias;
    return _URC_END_OF_STACK;
}

void bine_caller_find(bine_caller_t *caller)
{
    memset(caller, 0, sizeof(*caller));
    bine_lock(&lock);
    _Unwind_Backtrace(visit_frame, caller);
    bine_unlock(&lock);
}

bool bine_caller_has_called(const bine_caller_t *caller, bine_function_t function)
{
    /* The name may go on, as those of the large counts do. */
    bine_name_t name = bine_function_name(function);
    return 0 == strncmp(caller->function, name.text, strlen(name.text));
}

bool bine_callers_equal(const bine_caller_t *a, const bine_caller_t *b)
{
    return a->address == b->address && 0 == strcmp(a->object, b->object);
}
