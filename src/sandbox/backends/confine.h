/* What holds a bubblewrap sandbox to its resources and away from the kernel's rarer calls. */
#pragma once

#include "sandbox/backends/backend.h"

/* A descriptor that holds the compiled filter, for the life of the context. */
int seccomp_filter(int *file, Context *ctx);

/* Watches one program and all that it starts. */
typedef struct Watch {
    const HostSession *session;
    const char *cgroup; /* NULL where none is delegated. */
    pid_t init;         /* The sandbox's process 1, as the host numbers it; 0 until it is known. */
    uint64_t next_ms, next_disk_ms;
} Watch;

/* Makes a cgroup, which is removed with the context, if one is delegated. */
void watch_begin(Watch *watch, Context *ctx, const HostSession *session);
/* The member of quire_resources that has been passed, or NULL. Call it often: it paces itself. */
const char *watch_check(Watch *watch);
/* After the end: the limit for which the kernel killed something, or NULL. */
const char *watch_verdict(const Watch *watch);
/* The CPUs to run on, as taskset lists them; NULL when the host has no more than may be used. */
const char *watch_cpu_list(Context *ctx, uint64_t cpus);
