/* What the commands of the program share. */
#pragma once

#include "base/json.h"

enum { EXIT_TOOL_FAILED = 1, EXIT_USAGE = 2 };

typedef struct Program {
    Context *ctx;
    const char *root, *state, *config, *backend, *workspace; /* From the options; NULL for the default. */
    bool keep_engine, json;
    Slice config_text;
    Json *settings;
    quire_sandbox sandbox;
    quire_composition *composition;
} Program;

/* Reads the config file, if there is one, into `settings`, once. */
int program_load_config(Program *program);
/* Makes the sandbox and the composition, which live as long as the context. */
int program_compose(Program *program);
/* Every call of the composition then starts with these files among its sources. The paths are absolute. */
int program_note_sources(Program *program, const TextList *paths, bool has_read_input);
/* Prints the context's error, and returns `exit_status`. */
int program_report(const Program *program, int exit_status);
const char *program_state(const Program *program);
/* For a server that is to end in good order: a descriptor that becomes readable on SIGINT or SIGTERM. */
int program_await_ending(void);
/* This program's own file. */
const char *program_path(Context *ctx);
/* Takes a global option, as "--name value" or "--name=value", from words[*at]. STOP if that is none. */
int program_take_option(Program *program, int *at, int count, char **words);
/* Takes words that must all be global options. */
int program_take_options(Program *program, int count, char **words);
/* Fails, suggesting the nearest of the global options and of `own_options`, which spaces separate. */
int program_refuse_option(const Program *program, const char *word, const char *own_options);
/* The value of the option at words[*at] if it has this name, moving past it; else NULL. */
const char *option_value(const char *name, int *at, int count, char **words);
/* The words of a `quire serve` for this program's workspace. */
TextList program_serve_words(const Program *program);
/* {"mcpServers": {"quire": {"command", "args"}}} */
const char *mcp_config_json(Context *ctx, const TextList *words);

/* A command takes the words after its name, and returns the exit status. */
int command_call(Program *program, int count, char **words);
int command_doctor(Program *program, int count, char **words);
int command_serve(Program *program, int count, char **words);
int command_setup(Program *program, int count, char **words);
int command_mcp_config(Program *program, int count, char **words);
int command_skills(Program *program, int count, char **words);
int command_reference(Program *program, int count, char **words);
int command_workspace(Program *program, int count, char **words);
int command_login(Program *program, int count, char **words);
int command_approve(Program *program, int count, char **words);
int command_forget(Program *program, int count, char **words);
int command_watch(Program *program, int count, char **words);
int command_run(Program *program, int count, char **words);
