/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/*
 * Runs a fuzz target without libFuzzer, and prints "accepted" or "refused" for each file.
 *
 * usage: replay TARGET FILE...
 */

#include "fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static uint8_t data[1 << 16];
    for (int i = 2; i < argc; ++i) {
        FILE *file = fopen(argv[i], "rb");
        if (NULL == file) {
            perror(argv[i]);
            return EXIT_FAILURE;
        }
        size_t size = fread(data, 1, sizeof(data), file);
        fclose(file);
        puts(fuzz_target_accepts(argv[1], data, size) ? "accepted" : "refused");
    }
    return EXIT_SUCCESS;
}
