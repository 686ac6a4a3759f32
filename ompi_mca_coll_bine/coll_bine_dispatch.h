/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * The way of a call: look its program up or choose one, bind that, and run it. A blocking call that
 * repeats a recent one skips all but the last step.
 */

#ifndef MCA_COLL_BINE_DISPATCH_H
#define MCA_COLL_BINE_DISPATCH_H

#include "coll_bine.h"
#include "coll_bine_module.h"
#include "runtime/repeat.h"
#include "settings/pml.h"

/* Whether something else than its arguments makes a call differ from the one that it repeats. */
static inline bool mca_coll_bine_has_changed(const bine_repeat_t *repeat,
                                             const bine_arguments_t *arguments,
                                             const mca_coll_bine_module_t *module)
{
    const bine_binding_t *kept = &repeat->binding;
    const mca_coll_bine_choice_t *choice = &mca_coll_bine_component.choices[arguments->collective];
    return kept->forced != mca_coll_bine_forced(arguments->collective)
           || kept->call.segment_bytes != choice->segment_size || kept->call.radix != choice->radix
           || mca_coll_bine_may_reorder(arguments->comm) || bine_next_call_is_due(repeat->count)
           || (kept->synchronises && 1 == module->calls_to_agreement);
}

/* Finds and counts a call that is a repeat. NULL for any other. */
static inline __opal_attribute_always_inline__ bine_repeat_t *
mca_coll_bine_find_repeat(const bine_arguments_t *arguments, mca_coll_bine_module_t *module)
{
    bine_repeat_t *repeat = bine_repeat_find(arguments, module->serial);
    if (OPAL_UNLIKELY(NULL == repeat)) {
        return NULL;
    }
    if (OPAL_UNLIKELY(mca_coll_bine_has_changed(repeat, arguments, module))) {
        bine_repeat_drop(repeat);
        return NULL;
    }
    module->calls_to_agreement -= repeat->binding.synchronises;
    repeat->count->calls++;
    bine_tally_count(repeat->operation->entry->tally, repeat->binding.bytes);
    if (!bine_collective_has_edges(arguments->collective) && !bine_repeat_is_handed_over(repeat)) {
        bine_operation_route(repeat->operation)->envelope.sequence =
            ++module->channels.blocking_calls[arguments->collective];
    }
    return repeat;
}

/* Serves a blocking call, unless it returns OPAL_ERR_TAKE_NEXT_OPTION. */
int mca_coll_bine_call(const bine_arguments_t *arguments, bine_binding_t *binding,
                       mca_coll_bine_module_t *module);

/* The same for the other two forms. */
int mca_coll_bine_request(const bine_arguments_t *arguments, const bine_binding_t *binding,
                          bine_form_t form, mca_coll_bine_module_t *module,
                          ompi_request_t **handle);

#endif
