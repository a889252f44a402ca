/* A LibreOfficeKit that stays ready in the sandbox, and forks for each job. */
#pragma once

#include "engine/engine.h"

typedef struct Conversion {
    int file;
    const char *from, *source_filter; /* An extension; a filter or NULL. */
    const char *to, *filter, *options;
} Conversion;

/* It starts with its first job, and ends when it has been idle or the context is freed. */
int worker_new(Worker **out, Context *ctx, Sandbox *sandbox, const Limits *limits);
/* STOP when the job is for a one-off soffice: there is no worker, it is busy, or it cannot do this. `*out` is -1 when
 * LibreOffice made nothing. */
int worker_convert(int *out, Context *ctx, Worker *worker, const Conversion *job);
