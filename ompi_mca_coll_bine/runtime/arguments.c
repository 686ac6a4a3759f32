/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "runtime/arguments.h"

#include "runtime/device.h"

void bine_arguments_find_devices(const bine_arguments_t *arguments, bine_binding_t *binding)
{
    binding->input_is_on_device = bine_device_holds(&arguments->send);
    binding->output_is_on_device = bine_device_holds(&arguments->receive);
    binding->input_has_gaps |= binding->input_is_on_device;
    binding->output_has_gaps |= binding->output_is_on_device;
}

void bine_arguments_shorten(const bine_arguments_t *arguments, bine_binding_t *binding)
{
    bine_call_t *call = &binding->call;
    size_t sent = arguments->send.count * arguments->send.type->super.size;
    if (BINE_GATHER != call->collective || (bine_call_spans_nodes(call) && 0 != sent)) {
        call->count = sent;
        binding->bytes = bine_call_bytes(call);
        binding->has_short_input = false;
        binding->output_has_gaps = true;
    }
}
