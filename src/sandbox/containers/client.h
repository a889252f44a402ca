/* Runs docker, podman or kubectl on the host, with the host's environment less its tokens. */
#pragma once

#include "base/process.h"

/* `files` are as for child_start. */
int client_start(Child *out, Context *ctx, const TextList *argv, const int *files, size_t count);
/* Waits for a child's end. False if it had to be killed. */
bool child_finish(int *code, Child *child, uint64_t timeout_ms);
/* The end of a file that took a client's errors. */
const char *client_last_words(Context *ctx, int log);

typedef struct Errand {
    TextList argv;
    const char *input;
    uint64_t timeout_ms;        /* 0 for two minutes. */
    const char *failure, *hint; /* For the error, to which the client's own words are added. */
    const char *output;         /* Trimmed. */
} Errand;

/* Fails as sandbox_unavailable unless the client exits with 0. */
int client_run(Context *ctx, Errand *errand);
