/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* How a user names and sets a parameter, which differs between MPI libraries. */

#ifndef BINE_CORE_SELECT_SYNTAX_H
#define BINE_CORE_SELECT_SYNTAX_H

typedef enum bine_syntax_t {
    BINE_MCA_ASSIGNMENT, /* coll_bine_adapt = 0 */
    BINE_MCA_OPTION,     /* --mca coll_bine_adapt 0 */
    BINE_SHELL_EXPORT    /* export BINE_ADAPT=0 */
} bine_syntax_t;

/* Open MPI 5's mpirun takes only one form of a setting in a file. */
#define BINE_SYNTAX_OF_OPEN_MPI(major) ((major) >= 5 ? BINE_MCA_OPTION : BINE_MCA_ASSIGNMENT)

typedef struct bine_setting_name_t {
    char text[128];
} bine_setting_name_t;

/*
 * All three take a parameter's name without its prefix, in two parts. They give its full name, its
 * name in the environment, and the start of a line that sets it in a file.
 */
bine_setting_name_t bine_setting_name(bine_syntax_t syntax, const char *stem, const char *suffix);
bine_setting_name_t bine_setting_variable(bine_syntax_t syntax, const char *stem,
                                          const char *suffix);
bine_setting_name_t bine_setting_line(bine_syntax_t syntax, const char *stem, const char *suffix);

#endif
