/*
 * Copyright (c) 2026      The coll/bine authors.  All rights reserved.
 * SPDX-License-Identifier: BSD-3-Clause
 */

/* `bine doctor`: starts a job, and shows what common/doctor.c reports from inside it. */

#include "tools/cli/commands.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MARK "[bine] doctor: "
#define VERSION_LINE "bine-bench " BINE_VERSION
#define MOST_OUTPUT_BYTES (1 << 20)
#if BINE_FOR_MPICH
#    define USUAL_LAUNCHER "MPIEXEC_TIMEOUT=120 " BINE_USUAL_LAUNCHER
#    define PLUGIN "libbine_mpich.so"
#    define OWN_LAUNCHER "this MPI's mpiexec, or srun with --mpi=pmi2"
#    define LOADING_ADVICE "the launcher passes LD_PRELOAD on"
#else
#    define USUAL_LAUNCHER BINE_USUAL_LAUNCHER " --timeout 120"
#    define PLUGIN "the plugin"
#    define OWN_LAUNCHER "this Open MPI's mpirun, or srun with --mpi=pmix"
#    define LOADING_ADVICE "the MCA parameter coll does not leave bine out"
#endif

typedef struct output_t {
    const char *text; /* until the next command runs */
    bool has_succeeded;
} output_t;

static int problems;

/* A finding is a verdict, a space, and a text that may end with a remedy. */
static void show(const char *finding)
{
    int verdict = (int) strcspn(finding, " ");
    const char *text = finding + verdict + 1;
    const char *remedy = strstr(text, " Remedy: ");
    problems += 0 == strncmp(finding, "problem", strlen("problem"));
    printf("%-8.*s %.*s\n", verdict, finding, NULL == remedy ? INT_MAX : (int) (remedy - text),
           text);
    if (NULL != remedy) {
        printf("%8s%s\n", "", remedy);
    }
}

static output_t run_shell(const char *start, const char *end)
{
    char *command = NULL;
    FILE *pipe = asprintf(&command, "{ %s %s; } < /dev/null 2>&1", start, end) < 0
                     ? NULL
                     : popen(command, "r"); /* NOLINT(cert-env33-c): the user's own command line */
    if (NULL == pipe) {
        perror("bine: cannot start a shell");
        exit(EXIT_FAILURE);
    }
    static char text[MOST_OUTPUT_BYTES];
    text[fread(text, 1, sizeof(text) - 1, pipe)] = '\0';
    output_t output = {.text = text};
    output.has_succeeded = 0 == pclose(pipe);
    free(command);
    return output;
}

static void check_release(void)
{
    output_t output = run_shell("ompi_info", "--version");
    char release[64] = "";
    char finding[512];
    if (1 != sscanf(output.text, "Open MPI v%63s", release)) {
        show("problem no ompi_info is on PATH. Remedy: load Open MPI " BINE_OMPI_RELEASE);
    } else if (0 != strcmp(release, BINE_OMPI_RELEASE)) {
        snprintf(finding, sizeof(finding),
                 "problem Open MPI %s is on PATH, but this bine is for %s. Remedy: load that one, "
                 "or rebuild bine",
                 release, BINE_OMPI_RELEASE);
        show(finding);
    } else {
        show("ok Open MPI " BINE_OMPI_RELEASE " is on PATH, as bine was built for");
    }
}

/* Rank 0 of each job prints the version. */
static bool has_several_jobs(const output_t *output)
{
    const char *first = strstr(output->text, VERSION_LINE);
    return NULL != first && NULL != strstr(first + 1, VERSION_LINE);
}

static void show_verdict_on_job(const output_t *output)
{
    if (!output->has_succeeded) {
        show("problem the job failed. Remedy: see what it said below, or give another --launcher");
    } else if (NULL != strstr(output->text, MARK)) {
        show("ok the job loads " PLUGIN);
    } else if (NULL != strstr(output->text, "coll/bine was built for")) {
        show("problem the plugin does not fit the job's Open MPI. Remedy: rebuild bine for it");
    } else {
        show("problem the job does not load " PLUGIN
             ". Remedy: run eval \"$(bine env)\", and see that " LOADING_ADVICE);
    }
}

/* Prints either the job's findings or the rest of its output. */
static void show_lines(const char *text, bool shows_findings)
{
    const char *heading = "\nThe job said:\n";
    for (size_t length; '\0' != *text; text += length + ('\0' != text[length])) {
        length = strcspn(text, "\n");
        char line[8192];
        snprintf(line, sizeof(line), "%.*s", (int) length, text);
        const char *mark = strstr(line, MARK);
        if (shows_findings && NULL != mark) {
            show(mark + strlen(MARK));
        } else if (!shows_findings && NULL == mark && NULL == strstr(line, VERSION_LINE)) {
            printf("%s  %s\n", heading, line);
            heading = "";
        }
    }
}

const char *bine_tools_directory(void)
{
    static char own_path[PATH_MAX];
    memset(own_path, 0, sizeof(own_path));
    return readlink("/proc/self/exe", own_path, sizeof(own_path) - 1) > 0 ? dirname(own_path)
                                                                          : BINE_BINDIR;
}

static void check_job(const char *launcher)
{
    /* Any MPI program would do, and this one is installed beside us. */
    setenv("COLL_BINE_TOOLS", bine_tools_directory(), 1);
    setenv(BINE_FOR_MPICH ? "BINE_DOCTOR" : "OMPI_MCA_coll_bine_doctor", "1", 1);
    output_t output = run_shell(launcher, "\"$COLL_BINE_TOOLS/bine-bench\" --version");
    if (has_several_jobs(&output)) {
        show("problem the launcher started several jobs instead of one, as another MPI's does. "
             "Remedy: give " OWN_LAUNCHER);
    } else {
        show_verdict_on_job(&output);
        show_lines(output.text, true);
    }
    show_lines(output.text, false);
}

static int run_doctor(const bine_command_line_t *arguments)
{
    const char *launcher = arguments->options[BINE_OPTION_LAUNCHER];
    if (!BINE_FOR_MPICH) {
        check_release();
    }
    check_job(NULL == launcher ? USUAL_LAUNCHER : launcher);
    return 0 == problems ? EXIT_SUCCESS : EXIT_FAILURE;
}

const bine_command_t bine_doctor_command = {
    .name = "doctor",
    .synopsis = "doctor [--launcher COMMAND]",
    .summary = "Check that jobs here get bine at its full speed, and say what to do if not",
    .help =
        "It starts a short job with your environment and settings. The exit status is 1 if\n"
        "it finds a problem.\n\n"
        "  --launcher COMMAND  what starts the job, such as 'srun -N 2 -n 4'. Give each node two\n"
        "                      ranks. The default is '" USUAL_LAUNCHER "'\n",
    .options = BINE_BIT(BINE_OPTION_LAUNCHER),
    .run = run_doctor,
};
