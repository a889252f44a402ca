/* Child processes of the host. */
#pragma once

#include "base/text.h"

#include <sys/types.h>

typedef struct Child {
    pid_t pid;
    int handle; /* A pidfd. */
} Child;

/* Starts `argv` in a session of its own, with `files` as its descriptors 0, 1, 2 and on, and no others. `directory` may
 * be NULL. Returns 0 or an errno. */
int child_start(Child *out, const char *const *argv, const char *const *environment, const char *directory,
                const int *files, size_t count);
/* False if it still runs after that long. Else `*code` is its exit status, or 128 + n after signal n. */
bool child_wait(int *code, Child *child, int timeout_ms);
/* Kills its process group. */
void child_kill(const Child *child);

/* Makes the three pipes of a process: the child's ends, and quire's in `process`. False, with none open, on failure. */
bool process_pipes(int child_ends[3], quire_process *process);
/* A write that fails with EPIPE, and raises no signal, when the reader has gone. */
ssize_t pipe_write(int file, Slice bytes);
void process_close(quire_process *process);
/* The full path of a program in $PATH or the usual folders, or NULL. */
const char *program_find(Context *ctx, const char *name);

/* Appends words to an argv. Running out of memory empties it. */
void words_add(TextList *argv, Context *ctx, const char *const *words);
#define ADD_WORDS(argv, ctx, ...) words_add(argv, ctx, (const char *const[]){__VA_ARGS__, NULL})
