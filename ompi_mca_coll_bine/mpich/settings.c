/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpich/settings.h"

#include "common/settings/agreement.h"
#include "common/settings/parameters.h"
#include "common/settings/values.h"
#include "core/select/parse.h"
#include "core/site/names.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define PREFIX "BINE_"

/* The words that Open MPI takes. */
static bool read_flag(const char *text, bool *value)
{
    static const char *const words[] = {"false",   "true", "f",   "t", "disabled",
                                        "enabled", "no",   "yes", "n", "y"};
    int number;
    if (bine_parse_int(text, &number)) {
        *value = 0 != number;
        return true;
    }
    text += strspn(text, " \t");
    size_t length = strcspn(text, " \t\r\n");
    for (size_t i = 0; i < sizeof(words) / sizeof(words[0]); ++i) {
        if (strlen(words[i]) == length && 0 == strncasecmp(text, words[i], length)) {
            *value = 1 == i % 2;
            return '\0' == text[length + strspn(text + length, " \t\r\n")];
        }
    }
    return false;
}

const char *bine_host_register(const bine_parameter_t *parameter)
{
    const char *text = getenv(bine_setting_name(BINE_HOST_SYNTAX, parameter->name, "").text);
    /* The program may change its environment later, so a text is copied. An empty one counts. */
    if (NULL != text && bine_parameter_is_text(parameter)) {
        *(char **) parameter->storage = strdup(text);
    }
    if (NULL == text || '\0' == text[0]) {
        return NULL;
    }
    if (BINE_FLAG_PARAMETER == parameter->kind && !read_flag(text, parameter->storage)) {
        bine_note_bad_value(parameter->name, text, "0 or 1, or true or false");
    }
    return text;
}

void bine_mpich_read_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, bine_parameters_register);
}

void bine_mpich_warn_of_unknown_names(void)
{
    for (char **setting = environ; NULL != *setting; ++setting) {
        char name[96];
        snprintf(name, sizeof(name), "%.*s", (int) strcspn(*setting, "="), *setting);
        bool is_unknown = 0 == strncasecmp(name, PREFIX, strlen(PREFIX));
        const bine_parameter_t *known;
        for (int i = 0; is_unknown && NULL != (known = bine_parameter_at(i)); ++i) {
            is_unknown =
                0 != strcmp(name, bine_setting_name(BINE_HOST_SYNTAX, known->name, "").text);
        }
        if (is_unknown) {
            bine_show_help("unknown-variable", name);
        }
    }
}

bool bine_mpich_is_switched_on(const char *variable)
{
    const char *text = getenv(variable);
    bool is_on = true;
    return NULL != text && '\0' != text[0] && 0 != strcasecmp(text, "off")
           && 0 != strcasecmp(text, "disable") && (!read_flag(text, &is_on) || is_on);
}

/* A rank with another library would serve other forms, or use other tags. */
void bine_host_own_setting(int index, bine_setting_t *setting)
{
    if (0 != index) {
        setting->number = bine_mpich_is_switched_on(BINE_THREAD_SPLIT);
        snprintf(setting->name, sizeof(setting->name), BINE_THREAD_SPLIT);
        snprintf(setting->value.text, sizeof(setting->value.text), "%d", (int) setting->number);
        return;
    }
    const char *version = bine_mpich_library_version();
    snprintf(setting->name, sizeof(setting->name), "the MPI library");
    snprintf(setting->value.text, sizeof(setting->value.text), "%.*s", (int) strcspn(version, "\n"),
             version);
    setting->number = bine_name_hash(setting->value.text);
}

/* The library's own settings for collectives count only for the calls that it gets. */
const bine_constraint_t *bine_host_claim(bine_collective_t collective, bine_form_t form)
{
    (void) collective;
    (void) form;
    return NULL;
}
