/* Work that other cores do while a call goes on: inflating, deflating and hashing.
 *
 * A job never touches a context. Its owner gives it memory first, and reads its results after job_wait. */
#pragma once

#include "base/context.h"

#include <stdatomic.h>

/* The first member of the owner's struct. Zeroed, it is idle. */
typedef struct Job {
    void (*run)(struct Job *job);
    Crew *crew;
    struct Job *next;
    atomic_bool is_pending;
} Job;

/* Makes the context wait for the job before it frees anything that was made earlier. */
int job_attach(Job *job, Context *ctx, void (*run)(Job *job));
/* With no core or thread to spare, the job runs in job_wait. */
void job_start(Job *job, Context *ctx);
/* Does waiting jobs meanwhile. */
void job_wait(Job *job);
