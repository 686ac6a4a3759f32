/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "diagnosis/symbols.h"

#include "engine/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_ADDRESSES 128
#define FIXED_WORDS 5

typedef struct symbol_t {
    bine_caller_t caller;
    bine_location_text_t location; /* empty until it has been looked up */
    struct symbol_t *next;
} symbol_t;

static bine_lock_t lock = BINE_UNLOCKED;
static symbol_t *symbols;

static symbol_t *symbol_of(const bine_caller_t *caller)
{
    symbol_t **link = &symbols;
    while (NULL != *link && !bine_callers_equal(&(*link)->caller, caller)) {
        link = &(*link)->next;
    }
    if (NULL == *link && NULL != (*link = calloc(1, sizeof(**link)))) {
        (*link)->caller = *caller;
    }
    return *link;
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return NULL == slash ? path : slash + 1;
}

/* Unlike fork(), posix_spawn() leaves the memory that a network card has registered alone. */
static FILE *start_reading(char *const *words, pid_t *process)
{
    int ends[2];
    if (0 != pipe2(ends, O_CLOEXEC)) {
        return NULL;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    /* An empty environment keeps out what the job preloads. */
    int error = posix_spawnp(process, words[0], &actions, NULL, words, (char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *stream = 0 == error ? fdopen(ends[0], "r") : NULL;
    if (NULL == stream) {
        close(ends[0]);
    }
    return stream;
}

/* Reads a line without its end. It is NULL if there is none, or if addr2line does not know. */
static void read_line(FILE *stream, char **line)
{
    if (NULL == stream || getline(line, &(size_t){0}, stream) < 0 || '?' == (*line)[0]) {
        free(*line);
        *line = NULL;
    } else {
        (*line)[strcspn(*line, "\n")] = '\0';
    }
}

/* addr2line prints two lines, such as "solve(int)" and "/src/cg.c:41 (discriminator 2)". */
static void read_location(FILE *stream, symbol_t *symbol)
{
    char *function = NULL;
    char *source = NULL;
    read_line(stream, &function);
    read_line(stream, &source);
    char *text = symbol->location.text;
    size_t room = sizeof(symbol->location.text);
    int used = NULL == function ? 0
                                : snprintf(text, room, "%.120s%s at ", function,
                                           NULL == strchr(function, '(') ? "()" : "");
    char *colon = NULL == source ? NULL : strrchr(source, ':');
    long line = NULL == colon ? 0 : strtol(colon + 1, NULL, 10);
    if (0 != line) {
        *colon = '\0';
        snprintf(text + used, room - (size_t) used, "%.100s:%ld", file_name(source), line);
    } else {
        snprintf(text + used, room - (size_t) used, "%.100s+0x%" PRIx64,
                 file_name(symbol->caller.object), symbol->caller.address);
    }
    free(function);
    free(source);
}

/* Looks up a symbol, and the later ones of its object that are still unknown. */
static void look_up(symbol_t *first)
{
    symbol_t *batch[MOST_ADDRESSES];
    char addresses[MOST_ADDRESSES][sizeof("0x") + 2 * sizeof(uint64_t)];
    char *words[FIXED_WORDS + MOST_ADDRESSES + 1] = {"addr2line", "--functions", "--demangle",
                                                     "--exe", first->caller.object};
    int count = 0;
    for (symbol_t *symbol = first; NULL != symbol && count < MOST_ADDRESSES;
         symbol = symbol->next) {
        if ('\0' == symbol->location.text[0]
            && 0 == strcmp(symbol->caller.object, first->caller.object)) {
            snprintf(addresses[count], sizeof(addresses[0]), "0x%" PRIx64, symbol->caller.address);
            words[FIXED_WORDS + count] = addresses[count];
            batch[count++] = symbol;
        }
    }
    pid_t process = 0;
    FILE *stream = start_reading(words, &process);
    for (int i = 0; i < count; ++i) {
        read_location(stream, batch[i]);
    }
    if (NULL != stream) {
        fclose(stream);
        while (waitpid(process, NULL, 0) < 0 && EINTR == errno) {
        }
    }
}

void bine_symbols_expect(const bine_caller_t *caller)
{
    bine_lock(&lock);
    if (0 != caller->address) {
        symbol_of(caller);
    }
    bine_unlock(&lock);
}

bine_location_text_t bine_symbols_describe(const bine_caller_t *caller)
{
    bine_lock(&lock);
    symbol_t *symbol = 0 == caller->address ? NULL : symbol_of(caller);
    if (NULL != symbol && '\0' == symbol->location.text[0]) {
        look_up(symbol);
    }
    bine_location_text_t location = NULL == symbol ? (bine_location_text_t){""} : symbol->location;
    bine_unlock(&lock);
    return location;
}

void bine_symbols_print(FILE *stream, const bine_caller_t *caller)
{
    bine_location_text_t location = bine_symbols_describe(caller);
    fprintf(stream, "%s%s", '\0' == location.text[0] ? "" : ", in ", location.text);
}

void bine_symbols_close(void)
{
    while (NULL != symbols) {
        symbol_t *next = symbols->next;
        free(symbols);
        symbols = next;
    }
}
