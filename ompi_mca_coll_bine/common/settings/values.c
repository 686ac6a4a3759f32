/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "common/settings/values.h"

#include "core/algorithms/registry.h"
#include "core/select/parse.h"
#include "engine/host.h"
#include "engine/settings.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct expectation_t {
    char text[2048];
} expectation_t;

/* Is false, and says what the value should have been. */
#define EXPECT(...) (snprintf(expected->text, sizeof(expected->text), __VA_ARGS__), false)

void bine_note_bad_value(const char *name, const char *text, const char *expected)
{
    bine_note_mistake("bad-parameter", bine_setting_name(BINE_HOST_SYNTAX, name, "").text, text,
                      expected);
}

bool bine_value_is_allowed(const bine_parameter_t *parameter, int value)
{
    switch (parameter->kind) {
    case BINE_LEVEL_PARAMETER:
        return value >= 0 && value <= BINE_HIGHEST_LEVEL;
    case BINE_RADIX_PARAMETER:
        return 0 == value || (value >= 2 && value <= BINE_MAX_RADIX);
    case BINE_ALGORITHM_PARAMETER:
        return BINE_AUTO == value || BINE_FALLBACK == value
               || NULL != bine_algorithm_by_number(parameter->collective, value);
    default:
        return true;
    }
}

static bool read_int(const bine_parameter_t *parameter, const char *text)
{
    return bine_parse_int(text, parameter->storage)
           && bine_value_is_allowed(parameter, *(int *) parameter->storage);
}

static bool read_count(const char *text, size_t *value)
{
    int count = 0;
    bool is_valid = bine_parse_int(text, &count) && count >= 0;
    *value = (size_t) count;
    return is_valid;
}

static bool read_duration(const char *text, bine_duration_t *value)
{
    /* The program's locale may have a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t) 0);
    if ((locale_t) 0 == plain) {
        return false;
    }
    char *end = NULL;
    double seconds = strtod_l(text, &end, plain);
    freelocale(plain);
    bool is_valid =
        end != text && '\0' == end[strspn(end, " \t\r")] && isfinite(seconds) && seconds >= 0;
    value->seconds = is_valid ? seconds : 0;
    return is_valid;
}

static bool expect_algorithm(bine_collective_t collective, expectation_t *expected)
{
    snprintf(expected->text, sizeof(expected->text), "one of auto, fallback");
    for (const bine_algorithm_t *algorithm = bine_algorithm_next(collective, NULL);
         NULL != algorithm; algorithm = bine_algorithm_next(collective, algorithm)) {
        size_t used = strlen(expected->text);
        snprintf(expected->text + used, sizeof(expected->text) - used, ", %s", algorithm->name);
    }
    return false;
}

static bool read_value(const bine_parameter_t *parameter, const char *text, expectation_t *expected)
{
    bine_complaint_t cause;
    switch (parameter->kind) {
    case BINE_INTEGER_PARAMETER:
        return read_int(parameter, text) || EXPECT("a whole number");
    case BINE_LEVEL_PARAMETER:
        return read_int(parameter, text) || EXPECT("a number from 0 to %d", BINE_HIGHEST_LEVEL);
    case BINE_RADIX_PARAMETER:
        return read_int(parameter, text) || EXPECT("0, or a number from 2 to %d", BINE_MAX_RADIX);
    case BINE_ALGORITHM_PARAMETER:
        return bine_parse_algorithm(text, parameter->collective, parameter->storage)
               || expect_algorithm(parameter->collective, expected);
    case BINE_COUNT_PARAMETER:
        return read_count(text, parameter->storage) || EXPECT("a whole number, without a unit");
    case BINE_SIZE_PARAMETER:
        return bine_parse_bytes(text, parameter->storage)
               || EXPECT("a number of bytes, such as 4096, 64k or 1m");
    case BINE_DURATION_PARAMETER:
        return read_duration(text, parameter->storage)
               || EXPECT("a number of seconds, such as 60 or 0.5");
    case BINE_RULES_PARAMETER:
        return bine_rules_parse(text, parameter->collective,
                                bine_settings.collectives[parameter->collective].rules, &cause)
               || EXPECT("rules such as fallback:ranks=2-8:nodes=1/auto:segment=64k\n"
                         "  Mistake:   %s",
                         cause.text);
    default:
        return NULL == parameter->is_valid || '\0' == text[0] || parameter->is_valid(text, &cause)
               || EXPECT("%s", cause.text);
    }
}

void bine_value_read(const bine_parameter_t *parameter, const char *text)
{
    expectation_t expected;
    if (!read_value(parameter, text, &expected)) {
        bine_note_bad_value(parameter->name, text, expected.text);
    }
}
