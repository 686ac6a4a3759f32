/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "engine/buffers/accessor.h"

#include "core/plan/arithmetic.h"

/* The last block that starts at or before an offset, which is therefore not empty. */
static int block_at(const size_t *offsets, int blocks, size_t offset)
{
    int low = 0;
    for (int high = blocks; high - low > 1;) {
        int middle = low + (high - low) / 2;
        *(offsets[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

bine_extract_t bine_accessor_find(bine_accessor_t *accessor, size_t offset, size_t bytes)
{
    const bine_operand_t *operand = accessor->operand;
    const size_t *offsets = accessor->offsets;
    int block = 0;
    if (NULL != offsets) {
        offset += offsets[0];
        block = block_at(offsets, operand->blocks, offset);
        bytes = bine_min_size(bytes, offsets[block + 1] - offset);
        offset -= offsets[block];
    } else if (0 != accessor->block_bytes) {
        block = (int) (offset / accessor->block_bytes);
        offset %= accessor->block_bytes;
        bytes = bine_min_size(bytes, accessor->block_bytes - offset);
    }
    return (bine_extract_t){bine_operand_type(operand, block),
                            bine_operand_block(operand, block),
                            offset,
                            bytes,
                            &accessor->bookmark,
                            accessor->may_be_on_device};
}

char *bine_accessor_address(bine_accessor_t *accessor, size_t offset, size_t bytes)
{
    bine_extract_t extract = bine_accessor_find(accessor, offset, bytes);
    return extract.bytes == bytes ? bine_extract_address(&extract) : NULL;
}

void bine_accessor_read(bine_accessor_t *accessor, size_t offset, size_t bytes, char *packed)
{
    for (size_t done = 0; done < bytes;) {
        bine_extract_t extract = bine_accessor_find(accessor, offset + done, bytes - done);
        bine_host_pack(&extract, packed + done);
        done += extract.bytes;
    }
}

void bine_accessor_write(bine_accessor_t *accessor, size_t offset, size_t bytes, const char *packed)
{
    for (size_t done = 0; done < bytes;) {
        bine_extract_t extract = bine_accessor_find(accessor, offset + done, bytes - done);
        bine_host_unpack(&extract, packed + done);
        done += extract.bytes;
    }
}
