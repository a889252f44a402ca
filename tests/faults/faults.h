/* One call made again and again, with a fault at another step each time.
 *
 * A run tries a seeded sample of the steps. With QUIRE_ALL_FAULTS=1 it tries them all. */
#pragma once

#include "support/test.h"

typedef struct Outcome {
    int status; /* KILLED if the process was. */
    char *printed;
    size_t steps; /* How many there were that could have failed. */
} Outcome;

enum { KILLED = -1 };

typedef struct Trial {
    const char *tool, *arguments;
    /* Makes the call with a fault at that step, from 1. With 0 there is none. */
    Outcome (*run)(const struct Trial *trial, size_t step);
    const char *code; /* Of the error that the fault is to give. */
    size_t sample;
} Trial;

/* After each fault the files are all as they were, with a clear error, or all as the call leaves them. Nothing else is
 * left in the workspace, no descriptor stays open, the call can be made again, and the history undoes it. */
void sweep(const Trial *trial);
/* The same for an edit of each format's sample. */
void sweep_edits(Trial trial);

/* Two ways to run: a system call on a file fails, or the process is killed just before it. */
Outcome fail_file_operation(const Trial *trial, size_t step);
Outcome kill_at_file_operation(const Trial *trial, size_t step);
