/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* The rest of the tests' host: datatypes, ops and communicators, each as simple as can be. */

#include "world.h"

#include "core/plan/arithmetic.h"
#include "engine/buffers/datatype.h"
#include "engine/calls/communicator.h"
#include "engine/settings.h"
#include "unit/dataflow/data.h"

#include <string.h>

bine_settings_t bine_settings;
bool bine_host_expects_devices;
bine_host_type_t test_uint64 = {sizeof(uint64_t), sizeof(uint64_t)};
bine_host_op_t test_max = {true, true};

size_t bine_type_size(const bine_host_type_t *type)
{
    return type->size;
}

ptrdiff_t bine_type_extent(const bine_host_type_t *type)
{
    return (ptrdiff_t) type->extent;
}

ptrdiff_t bine_type_true_lb(const bine_host_type_t *type)
{
    (void) type;
    return 0;
}

ptrdiff_t bine_type_true_ub(const bine_host_type_t *type)
{
    return (ptrdiff_t) type->size;
}

size_t bine_type_alignment(const bine_host_type_t *type)
{
    (void) type;
    return sizeof(uint64_t);
}

bool bine_type_is_contiguous(const bine_host_type_t *type)
{
    (void) type;
    return true;
}

bool bine_type_is_predefined(const bine_host_type_t *type)
{
    return type->size == type->extent;
}

bool bine_type_is_integer(const bine_host_type_t *type)
{
    return bine_type_is_predefined(type);
}

size_t bine_type_first_run_bytes(const bine_host_type_t *type)
{
    return type->size;
}

/* Returns the length of the piece that starts `done` bytes into an extract, and sets its offset. */
static size_t next_piece(const bine_extract_t *extract, size_t done, size_t *offset)
{
    const bine_host_type_t *type = extract->type;
    size_t start = extract->offset + done;
    *offset = start / type->size * type->extent + start % type->size;
    return type->size == type->extent
               ? extract->bytes - done
               : bine_min_size(type->size - start % type->size, extract->bytes - done);
}

void bine_host_pack(const bine_extract_t *extract, char *packed)
{
    for (size_t done = 0, offset, bytes; done < extract->bytes; done += bytes) {
        bytes = next_piece(extract, done, &offset);
        memcpy(packed + done, extract->elements + offset, bytes);
    }
}

void bine_host_unpack(const bine_extract_t *extract, const char *packed)
{
    for (size_t done = 0, offset, bytes; done < extract->bytes; done += bytes) {
        bytes = next_piece(extract, done, &offset);
        memcpy(extract->elements + offset, packed + done, bytes);
    }
}

void bine_host_copy(const bine_extract_t *extract, char *elements)
{
    for (size_t done = 0, offset, bytes; done < extract->bytes; done += bytes) {
        bytes = next_piece(extract, done, &offset);
        memcpy(elements + offset, extract->elements + offset, bytes);
    }
}

bool bine_op_is_predefined(bine_host_op_t *op)
{
    return op->is_predefined;
}

bool bine_op_is_commutative(bine_host_op_t *op)
{
    return op->is_commutative;
}

static void reduce_units(const char *left, const char *right, char *result, size_t count,
                         size_t extent, bool is_commutative)
{
    for (size_t offset = 0; offset < count * extent; offset += extent) {
        unit_t operands[2];
        memcpy(&operands[0], left + offset, sizeof(unit_t));
        memcpy(&operands[1], right + offset, sizeof(unit_t));
        unit_t unit = data_reduce(operands[0], operands[1], is_commutative);
        memcpy(result + offset, &unit, sizeof(unit));
    }
}

static void kernel(const void *left, const void *right, void *result, size_t count)
{
    reduce_units(left, right, result, count, sizeof(unit_t), true);
}

bine_kernel_t *bine_host_kernel(const bine_host_op_t *op, const bine_host_type_t *type)
{
    return &test_max == op ? bine_kernel_for(BINE_MAX, BINE_UINT64)
           : op->is_predefined && bine_type_is_predefined(type) ? kernel
                                                                : NULL;
}

void bine_host_reduce(bine_host_op_t *op, void *left, void *right, size_t count,
                      bine_host_type_t *type)
{
    reduce_units(left, right, right, count, type->extent, op->is_commutative);
}

bool bine_host_is_on_device(const void *address)
{
    (void) address;
    return false;
}

int bine_host_rank(const bine_host_comm_t *comm)
{
    return comm->rank;
}

int bine_host_size(const bine_host_comm_t *comm)
{
    return comm->size;
}

int bine_host_degree(const bine_host_comm_t *comm, bool is_sent)
{
    (void) comm, (void) is_sent;
    return BINE_GRAPH_DEGREE;
}

uint32_t bine_host_context_id(const bine_host_comm_t *comm)
{
    (void) comm;
    return 0;
}

int bine_host_reserve_tags(bine_host_comm_t *comm, int count)
{
    comm->reserved_tags += count;
    return BINE_HOST_SPARE_TAG - 1 - (comm->reserved_tags - count);
}

int bine_host_fault(bine_host_comm_t *comm)
{
    (void) comm;
    return BINE_SUCCESS;
}

bool bine_host_may_reorder(const bine_host_comm_t *comm)
{
    (void) comm;
    return false;
}

/* A test fills its communicators in before the first call. */
int bine_host_prepare(bine_comm_t *comm, bine_collective_t collective, bine_form_t form,
                      const bine_constraint_t **obstacle)
{
    (void) comm, (void) collective, (void) form;
    *obstacle = NULL;
    return BINE_SUCCESS;
}

const bine_constraint_t *bine_host_claim(bine_collective_t collective, bine_form_t form)
{
    (void) collective, (void) form;
    return NULL;
}

/* A test draws only calls that its algorithm can serve. */
int bine_host_refuse(bine_comm_t *comm, const bine_arguments_t *arguments, bine_counter_t *counter)
{
    (void) comm, (void) arguments, (void) counter;
    return BINE_OTHER_ERROR;
}

bine_output_path_t bine_output_path(const char *name)
{
    (void) name;
    return (bine_output_path_t){""};
}

void bine_log(int level, const char *format, ...)
{
    (void) level;
    puts(format);
}

void bine_show_help(const char *topic, ...)
{
    puts(topic);
}

void bine_note_mistake(const char *topic, ...)
{
    puts(topic);
}
