/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/datatype.h"

#include "diagnosis/host.h"
#include "engine/lock.h"
#include "mpich/predefined.h"
#include "mpich/type_items.h"

#include <stdlib.h>

/* The arguments of a type's constructor. */
typedef struct contents_t {
    int combiner;
    MPI_Count *numbers; /* the ints, the addresses and the large counts, one after the other */
    MPI_Count *large;   /* where the large counts begin, or NULL if there are none */
    MPI_Datatype *types;
    MPI_Count type_count;
} contents_t;

/* No handle whose slot is the first is 1, so that slot starts empty like the others. */
bine_host_type_t bine_mpich_types[BINE_TYPE_SLOTS] = {{.handle = 1}};

static bine_lock_t lock = BINE_UNLOCKED;
static int key = MPI_KEYVAL_INVALID;

/* `lengths` gets the numbers of ints, addresses, large counts and types. */
static int combiner_of(MPI_Datatype handle, MPI_Count lengths[4])
{
    int combiner = MPI_UNDEFINED;
    if (NULL != bine_pmpi.Type_get_envelope_c) {
        bine_pmpi.Type_get_envelope_c(handle, &lengths[0], &lengths[1], &lengths[2], &lengths[3],
                                      &combiner);
    } else {
        int ints[3] = {0};
        bine_pmpi.Type_get_envelope(handle, &ints[0], &ints[1], &ints[2], &combiner);
        memcpy(lengths, (MPI_Count[]){ints[0], ints[1], 0, ints[2]}, 4 * sizeof(*lengths));
    }
    return combiner;
}

/* Such a type is one number, and must not be freed. */
static bool is_basic(int combiner)
{
    return MPI_COMBINER_NAMED == combiner || MPI_COMBINER_F90_INTEGER == combiner
           || MPI_COMBINER_F90_REAL == combiner || MPI_COMBINER_F90_COMPLEX == combiner;
}

/* Of a type that Fortran has asked for by its precision. Longer numbers go to the library. */
static bine_type_kind_t kind_of(int combiner, MPI_Count bytes)
{
    return MPI_COMBINER_F90_INTEGER == combiner && bytes <= 8    ? BINE_SIGNED
           : MPI_COMBINER_F90_REAL == combiner && bytes <= 8     ? BINE_REAL
           : MPI_COMBINER_F90_COMPLEX == combiner && bytes <= 16 ? BINE_COMPLEX
                                                                 : BINE_OTHER_KIND;
}

static bool read_contents(MPI_Datatype handle, const MPI_Count lengths[4], contents_t *contents)
{
    MPI_Count *numbers = contents->numbers =
        calloc((size_t) (lengths[0] + lengths[1] + lengths[2] + 1), sizeof(*numbers));
    int *ints = calloc((size_t) lengths[0] + 1, sizeof(*ints));
    contents->types = calloc((size_t) lengths[3] + 1, sizeof(*contents->types));
    int error = MPI_ERR_NO_MEM;
    if (NULL != numbers && NULL != ints && NULL != contents->types) {
        MPI_Count *large = numbers + lengths[0] + lengths[1];
        MPI_Aint *addresses = (MPI_Aint *) (numbers + lengths[0]);
        error =
            NULL != bine_pmpi.Type_get_contents_c
                ? bine_pmpi.Type_get_contents_c(handle, lengths[0], lengths[1], lengths[2],
                                                lengths[3], ints, addresses, large, contents->types)
                : bine_pmpi.Type_get_contents(handle, (int) lengths[0], (int) lengths[1],
                                              (int) lengths[3], ints, addresses, contents->types);
        for (MPI_Count i = 0; i < lengths[0]; ++i) {
            numbers[i] = ints[i];
        }
        contents->large = 0 == lengths[2] ? NULL : large;
    }
    free(ints);
    contents->type_count = MPI_SUCCESS == error ? lengths[3] : 0;
    return MPI_SUCCESS == error;
}

static void free_contents(contents_t *contents)
{
    for (MPI_Count i = 0; i < contents->type_count; ++i) {
        if (NULL == bine_mpich_known_type(contents->types[i])
            && !is_basic(combiner_of(contents->types[i], (MPI_Count[4]){0}))) {
            bine_pmpi.Type_free(&contents->types[i]);
        }
    }
    free(contents->numbers);
    free(contents->types);
}

/* One dimension of an array: blocks of `length` every `period`, from `start` on, up to `end`. */
typedef struct dimension_t {
    MPI_Count size;
    MPI_Count start;
    MPI_Count length;
    MPI_Count period;
    MPI_Count end;
} dimension_t;

static dimension_t dimension_of(const contents_t *contents, MPI_Count count, MPI_Count index)
{
    const MPI_Count *numbers = contents->numbers;
    if (MPI_COMBINER_SUBARRAY == contents->combiner) {
        const MPI_Count *at = (NULL != contents->large ? contents->large : numbers + 1) + index;
        return (dimension_t){at[0], at[2 * count], at[count], at[0], at[2 * count] + at[count]};
    }
    MPI_Count size = (NULL != contents->large ? contents->large : numbers + 3)[index];
    const MPI_Count *kinds = numbers + 3 + (NULL != contents->large ? 0 : count);
    const MPI_Count *processes = kinds + 2 * count;
    if (MPI_DISTRIBUTE_NONE == kinds[index]) {
        return (dimension_t){size, 0, size, size, size};
    }
    MPI_Count place = numbers[1];
    for (MPI_Count later = index + 1; later < count; ++later) {
        place /= processes[later];
    }
    MPI_Count length = MPI_DISTRIBUTE_DFLT_DARG != kinds[count + index] ? kinds[count + index]
                       : MPI_DISTRIBUTE_CYCLIC == kinds[index]
                           ? 1
                           : (size + processes[index] - 1) / processes[index];
    return (dimension_t){size, place % processes[index] * length, length, processes[index] * length,
                         size};
}

/* A subarray or a distributed array, built outwards from the dimension that varies fastest. */
static bool add_array(bine_host_type_t *type, const bine_host_type_t *part,
                      const contents_t *contents)
{
    bool is_subarray = MPI_COMBINER_SUBARRAY == contents->combiner;
    MPI_Count count = contents->numbers[is_subarray ? 0 : 2];
    MPI_Count order = NULL != contents->large
                          ? contents->large[-1]
                          : contents->numbers[is_subarray ? 1 + 3 * count : 3 + 4 * count];
    ptrdiff_t step = part->extent;
    bool has_room = bine_items_add(type, part, 0, 1, 0);
    for (MPI_Count i = 0; i < count && has_room; ++i) {
        dimension_t at = dimension_of(contents, count, MPI_ORDER_C == order ? count - 1 - i : i);
        MPI_Count whole = 0 == at.length || at.start + at.length > at.end
                              ? 0
                              : (at.end - at.start - at.length) / at.period + 1;
        MPI_Count last = at.start + whole * at.period;
        bine_host_type_t inner = *type;
        *type = BINE_EMPTY_TYPE;
        has_room = bine_items_add_blocks(type, &inner, (size_t) at.length, step, at.start * step,
                                         (size_t) whole, at.period * step)
                   && bine_items_add(type, &inner, last * step,
                                     (size_t) (last < at.end ? at.end - last : 0), step);
        free(inner.items);
        step *= at.size;
    }
    return has_room;
}

static bine_host_type_t *describe(MPI_Datatype handle);

/* A struct, or any of the indexed types. Each has its count, its lengths and its displacements. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the type is nested */
static bool add_listed(bine_host_type_t *type, const contents_t *contents)
{
    int combiner = contents->combiner;
    bool has_one_length =
        MPI_COMBINER_INDEXED_BLOCK == combiner || MPI_COMBINER_HINDEXED_BLOCK == combiner;
    bool is_in_elements =
        MPI_COMBINER_INDEXED_BLOCK == combiner || MPI_COMBINER_INDEXED == combiner;
    MPI_Count count = contents->numbers[0];
    const MPI_Count *lengths = contents->numbers + 1;
    const MPI_Count *displacements = lengths + (has_one_length ? 1 : count);
    const bine_host_type_t *part = NULL;
    for (MPI_Count i = 0; i < count; ++i) {
        part = i < contents->type_count ? describe(contents->types[i]) : part;
        if (NULL == part
            || !bine_items_add(type, part, displacements[i] * (is_in_elements ? part->extent : 1),
                               (size_t) lengths[has_one_length ? 0 : i], part->extent)) {
            return false;
        }
    }
    return bine_items_add(type, &BINE_EMPTY_TYPE, 0, 0, 0);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool add_derived(bine_host_type_t *type, const contents_t *contents)
{
    const MPI_Count *numbers = contents->numbers;
    const bine_host_type_t *part =
        0 == contents->type_count ? &BINE_EMPTY_TYPE : describe(contents->types[0]);
    switch (NULL == part ? MPI_UNDEFINED : contents->combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED:
        return bine_items_add(type, part, 0, 1, 0);
    case MPI_COMBINER_CONTIGUOUS:
        return bine_items_add(type, part, 0, (size_t) numbers[0], part->extent);
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
    case MPI_COMBINER_HVECTOR_INTEGER:
        return bine_items_add_blocks(
            type, part, (size_t) numbers[1], part->extent, 0, (size_t) numbers[0],
            numbers[2] * (MPI_COMBINER_VECTOR == contents->combiner ? part->extent : 1));
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_HINDEXED_INTEGER:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
    case MPI_COMBINER_STRUCT:
    case MPI_COMBINER_STRUCT_INTEGER:
        return add_listed(type, contents);
    case MPI_COMBINER_SUBARRAY:
    case MPI_COMBINER_DARRAY:
        return add_array(type, part, contents);
    default:
        return false;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool add_pair(bine_host_type_t *type, MPI_Datatype handle, const MPI_Datatype parts[2])
{
    const bine_host_type_t *first = describe(parts[0]);
    const bine_host_type_t *second = describe(parts[1]);
    MPI_Count end = 0;
    bine_pmpi.Type_get_true_extent_x(handle, &(MPI_Count){0}, &end);
    return NULL != first && NULL != second && bine_items_add(type, first, 0, 1, 0)
           && bine_items_add(type, second, end - (ptrdiff_t) second->size, 1, 0);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool build(bine_host_type_t *type, MPI_Datatype handle, const bine_predefined_t *predefined)
{
    MPI_Count size = 0;
    MPI_Count lengths[4] = {0};
    contents_t contents = {.combiner = combiner_of(handle, lengths)};
    bine_pmpi.Type_size_x(handle, &size);
    bine_type_kind_t kind =
        NULL != predefined ? predefined->kind : kind_of(contents.combiner, size);
    bool is_built;
    if (BINE_PAIR == kind) {
        is_built = add_pair(type, handle, predefined->parts);
    } else if (is_basic(contents.combiner)) {
        /* As under Open MPI, the check takes MPI_INT and MPI_INT32_T for one type. */
        is_built = bine_items_add_number(type, (size_t) size, (unsigned) size << 8 | kind);
        type->is_packed = MPI_PACKED == handle;
    } else {
        is_built = read_contents(handle, lengths, &contents) && add_derived(type, &contents);
        free_contents(&contents);
    }
    MPI_Count extent = 0;
    bine_pmpi.Type_get_extent_x(handle, &(MPI_Count){0}, &extent);
    type->extent = extent;
    type->is_packed &= 0 != size;
    type->is_predefined = NULL != predefined;
    type->kind = kind;
    type->number = bine_mpich_number(kind, type->size);
    return is_built && (size_t) size == type->size;
}

static void clear(bine_host_type_t *type)
{
    if (0 != type->as_bytes && MPI_DATATYPE_NULL != type->as_bytes) {
        bine_pmpi.Type_free(&type->as_bytes);
    }
    free(type->items);
    type->items = NULL;
}

static int forget(MPI_Datatype handle, int its_key, void *type, void *state)
{
    (void) handle;
    (void) its_key;
    (void) state;
    clear(type);
    free(type);
    return MPI_SUCCESS;
}

/* The caller holds the lock. A derived type keeps its description in an attribute. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bine_host_type_t *describe(MPI_Datatype handle)
{
    bine_host_type_t *kept = bine_mpich_known_type(handle);
    int is_kept = NULL != kept;
    if (0 == is_kept
        && MPI_SUCCESS != bine_pmpi.Type_get_attr(handle, key, (void *) &kept, &is_kept)) {
        return NULL;
    }
    if (0 != is_kept) {
        return kept;
    }
    const bine_predefined_t *predefined = bine_mpich_predefined(handle);
    bine_host_type_t type = BINE_EMPTY_TYPE;
    kept = !build(&type, handle, predefined) ? NULL
           : NULL == predefined              ? malloc(sizeof(*kept))
                                             : &bine_mpich_types[BINE_TYPE_SLOT(handle)];
    if (NULL == kept) {
        free(type.items);
        return NULL;
    }
    /* Another thread reads a slot as soon as it has its handle. */
    memcpy(&kept->size, &type.size, sizeof(type) - offsetof(bine_host_type_t, size));
    kept->handle = handle;
    if (NULL == predefined && MPI_SUCCESS != bine_pmpi.Type_set_attr(handle, key, kept)) {
        forget(handle, key, kept, NULL);
        return NULL;
    }
    return kept;
}

bine_host_type_t *bine_mpich_type(MPI_Datatype handle)
{
    bine_host_type_t *type = bine_mpich_known_type(handle);
    if (NULL == type) {
        bine_lock(&lock);
        type = describe(handle);
        bine_unlock(&lock);
    }
    return type;
}

MPI_Datatype bine_mpich_as_bytes(bine_host_type_t *type)
{
    bine_lock(&lock);
    if (0 == type->as_bytes) {
        type->as_bytes = bine_items_to_type(type);
    }
    bine_unlock(&lock);
    return type->as_bytes;
}

bool bine_mpich_types_open(void)
{
    return MPI_SUCCESS == bine_pmpi.Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget, &key, NULL)
           && NULL != bine_mpich_type(MPI_BYTE) && NULL != bine_mpich_type(MPI_UINT64_T);
}

void bine_mpich_types_close(void)
{
    bine_pmpi.Type_free_keyval(&key);
    for (int i = 0; i < BINE_TYPE_SLOTS; ++i) {
        clear(&bine_mpich_types[i]);
    }
}

const char *bine_type_name(const bine_host_type_t *type)
{
    static _Thread_local char name[MPI_MAX_OBJECT_NAME];
    return MPI_SUCCESS == bine_pmpi.Type_get_name(type->handle, name, &(int){0}) ? name : "";
}
