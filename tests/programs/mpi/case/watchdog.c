/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "mpi/case/watchdog.h"

#include "mpi/expect.h"

#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_SECONDS 60
#define BRIEF_SECONDS 5

static const int signals[] = {SIGALRM, SIGSEGV, SIGBUS, SIGABRT, SIGFPE};
static struct sigaction previous[LENGTH(signals)];
static const char *volatile watched;

static bool say(const char *text)
{
    return write(STDERR_FILENO, text, strlen(text)) >= 0;
}

static void bark(int number)
{
    if (NULL != watched) {
        (void) (say(SIGALRM == number ? "HUNG " : "CRASHED ") && say(watched) && say("\n"));
    }
    for (int i = 0; i < LENGTH(signals); ++i) {
        sigaction(signals[i], &previous[i], NULL);
    }
    raise(number);
}

static void name_failure(void)
{
    if (NULL != watched) {
        fprintf(stderr, "FAILED %s\n", watched);
    }
}

void watchdog_install(void)
{
    at_quick_exit(name_failure);
    struct sigaction action = {.sa_handler = bark};
    sigemptyset(&action.sa_mask);
    for (int i = 0; i < LENGTH(signals); ++i) {
        sigaction(signals[i], &action, &previous[i]);
    }
}

void watchdog_watch(const char *description)
{
    watched = description;
    alarm(PATIENCE_SECONDS);
}

void watchdog_watch_briefly(const char *format, ...)
{
    static char description[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof(description), format, arguments);
    va_end(arguments);
    watched = description;
    alarm(BRIEF_SECONDS);
}

void watchdog_rest(void)
{
    alarm(0);
    watched = NULL;
}
