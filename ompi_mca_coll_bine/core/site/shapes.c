/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

#include "core/site/shapes.h"

#include "core/plan/array.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PADDING " \t\r\n\"'"
#define MOST_CLUSTERS 1000000
#define ROUND_ROBIN "round-robin:"

typedef struct list_t {
    const char *rest; /* NULL after the last number */
    const char *separators;
    int least;
} list_t;

static bool take_number(list_t *list, int *number, bine_complaint_t *complaint)
{
    const char *start = NULL == list->rest ? "" : list->rest + strspn(list->rest, PADDING);
    const char *digits_end = start + strspn(start, "0123456789");
    const char *end = digits_end + strspn(digits_end, PADDING);
    int length = (int) strcspn(start, list->separators);
    if (0 == length) {
        return BINE_COMPLAIN(complaint, "a number is missing");
    }
    long long value = digits_end == start ? -1 : strtoll(start, NULL, 10);
    if (end != start + length || value < list->least || value > INT_MAX) {
        return BINE_COMPLAIN(complaint, "\"%.*s\" is not a whole number from %d to %d", length,
                             start, list->least, INT_MAX);
    }
    *number = (int) value;
    list->rest = '\0' == *end ? NULL : end + 1;
    return true;
}

/* Checks a list, so that take_number() cannot fail on it later. */
static bool measure(list_t list, int *count, long long *sum, bine_complaint_t *complaint)
{
    for (*count = 0, *sum = 0; NULL != list.rest; ++*count) {
        int number;
        if (!take_number(&list, &number, complaint)) {
            return false;
        }
        *sum += number;
    }
    return true;
}

bool bine_parse_torus(const char *text, bine_grid_t *grid, bine_complaint_t *complaint)
{
    *grid = (bine_grid_t){.is_network = true};
    for (list_t list = {text, "xX*,", 1}; NULL != list.rest;) {
        int size;
        if (!take_number(&list, &size, complaint)) {
            return false;
        }
        if (size > INT_MAX / bine_grid_stride(grid, -1)) {
            return BINE_COMPLAIN(complaint, "the grid has more than %d ranks", INT_MAX);
        }
        bine_grid_add_dimension(grid, size, true);
    }
    return true;
}

bool bine_parse_factors(const char *text, int most, int *factors, int *count,
                        bine_complaint_t *complaint)
{
    int product = 1;
    *count = 0;
    for (list_t list = {text, "xX*", 1}; NULL != list.rest; ++*count) {
        if (most == *count) {
            return BINE_COMPLAIN(complaint, "\"%.60s\" has more than %d factors", text, most);
        }
        if (!take_number(&list, &factors[*count], complaint)) {
            return false;
        }
        if (__builtin_mul_overflow(product, factors[*count], &product)) {
            return BINE_COMPLAIN(complaint, "\"%.60s\" makes more than %d", text, INT_MAX);
        }
    }
    return true;
}

/* Appends SIZE, or TIMESxSIZE. */
static bool take_sizes(list_t *list, int **sizes, size_t *capacity, int *count, int *sum,
                       bine_complaint_t *complaint)
{
    int times = 1;
    int size;
    list_t product = {list->rest, "xX*", 1};
    size_t factor = strcspn(list->rest, product.separators);
    if (0 < factor && factor < strcspn(list->rest, "+")) {
        if (!take_number(&product, &times, complaint)) {
            return false;
        }
        list->rest = product.rest;
    }
    if (!take_number(list, &size, complaint)) {
        return false;
    }
    if (size > (INT_MAX - *sum) / times) {
        return BINE_COMPLAIN(complaint, "the sizes add up to more than %d", INT_MAX);
    }
    if (times > MOST_CLUSTERS - *count) {
        return BINE_COMPLAIN(complaint, "the sizes are past the limit of %d", MOST_CLUSTERS);
    }
    if (!BINE_RESERVE(*sizes, *capacity, (size_t) *count + (size_t) times)) {
        return BINE_COMPLAIN(complaint, "out of memory");
    }
    for (*sum += times * size; times > 0; --times) {
        (*sizes)[(*count)++] = size;
    }
    return true;
}

bool bine_parse_cluster_sizes(const char *text, int **sizes, int *count,
                              bine_complaint_t *complaint)
{
    size_t capacity = 0;
    int sum = 0;
    *sizes = NULL;
    *count = 0;
    for (list_t list = {text, "+", 1}; NULL != list.rest;) {
        if (!take_sizes(&list, sizes, &capacity, count, &sum, complaint)) {
            free(*sizes);
            *sizes = NULL;
            return false;
        }
    }
    return true;
}

bool bine_parse_cluster_of(const char *text, int rank, int *cluster, bine_complaint_t *complaint)
{
    text += strspn(text, PADDING);
    bool is_round_robin = 0 == strncasecmp(text, ROUND_ROBIN, strlen(ROUND_ROBIN));
    bool is_explicit = NULL != strchr(text, ',');
    list_t list = is_round_robin ? (list_t){text + strlen(ROUND_ROBIN), "", 1}
                  : is_explicit  ? (list_t){text, ",", 0}
                                 : (list_t){text, "+", 1};
    int count;
    long long sum;
    if (!measure(list, &count, &sum, complaint)) {
        return false;
    }

    if (is_round_robin) {
        *cluster = (int) (rank % sum);
    } else if (is_explicit) {
        for (int i = 0; i <= rank % count; ++i) {
            take_number(&list, cluster, complaint);
        }
    } else {
        *cluster = (int) (rank / sum) * count;
        int size;
        for (long long place = rank % sum; take_number(&list, &size, complaint) && place >= size;
             place -= size) {
            ++*cluster;
        }
    }
    return true;
}

bool bine_parse_clusters_of(const char *text, int rank, int most, int *clusters, int *count,
                            bine_complaint_t *complaint)
{
    char *copy = strdup(text);
    bool is_read = NULL != copy || BINE_COMPLAIN(complaint, "out of memory");
    *count = 0;
    for (char *rest = copy; is_read && NULL != rest; ++*count) {
        is_read = *count < most ? bine_parse_cluster_of(strsep(&rest, "/"), rank, &clusters[*count],
                                                        complaint)
                                : BINE_COMPLAIN(complaint, "there are more than %d levels", most);
    }
    free(copy);
    return is_read;
}
