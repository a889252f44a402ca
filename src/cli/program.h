/* What the commands of the program share. */
#pragma once

#include "base/json.h"

enum { EXIT_TOOL_FAILED = 1, EXIT_USAGE = 2 };

typedef struct Program {
    Context *ctx;
    const char *root, *state, *config, *backend; /* From the options; NULL for the default. */
    Json *settings;
    quire_sandbox sandbox;
    quire_composition *composition;
} Program;

/* Reads the config file, if there is one, into `settings`. */
int program_load_config(Program *program);
/* Makes the sandbox and the composition, which live as long as the context. */
int program_compose(Program *program);
/* Prints the context's error, and returns `exit_status`. */
int program_report(const Program *program, int exit_status);

/* A command takes the words after its name, and returns the exit status. */
int command_call(Program *program, int count, char **words);
int command_doctor(Program *program, int count, char **words);
