/* The command line: options, then a command. */
#include "base/resource.h"
#include "base/suggest.h"
#include "cli/people.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    int (*run)(Program *program, int count, char **words);
} commands[] = {
    {"call", command_call},           {"serve", command_serve},           {"doctor", command_doctor},
    {"setup", command_setup},         {"mcp-config", command_mcp_config}, {"skills", command_skills},
    {"reference", command_reference}, {"workspace", command_workspace},   {"run", command_run},
    {"login", command_login},         {"approve", command_approve},       {"forget", command_forget},
    {"watch", command_watch},
};

const char *option_value(const char *name, int *at, int count, char **words) {
    const char *word = words[*at];
    size_t size = strlen(name);
    if (strncmp(word, name, size) || (word[size] ? word[size] != '=' : *at + 1 == count))
        return NULL;
    *at += word[size] ? 1 : 2;
    return word[size] ? word + size + 1 : words[*at - 1];
}

static const char *option_names[] = {"--root", "--state", "--config", "--sandbox", "--workspace"};

int program_take_option(Program *program, int *at, int count, char **words) {
    const char **values[] = {&program->root, &program->state, &program->config, &program->backend, &program->workspace};
    for (size_t index = 0; index < COUNT(values); index++) {
        const char *value = option_value(option_names[index], at, count, words);
        if (value) {
            *values[index] = value;
            return 0;
        }
    }
    return STOP;
}

int program_take_options(Program *program, int count, char **words) {
    for (int at = 0; at < count;)
        if (program_take_option(program, &at, count, words))
            return program_refuse_option(program, words[at], "");
    return 0;
}

int program_refuse_option(const Program *program, const char *word, const char *own_options) {
    Context *ctx = program->ctx;
    TextList names = {0};
    for (Slice rest = slice_of(own_options), name; rest.size && slice_split(&name, &rest, ' ');)
        TRY(LIST_ADD(ctx, &names, slice_copy(ctx, name)));
    for (size_t index = 0; index < COUNT(option_names); index++)
        TRY(LIST_ADD(ctx, &names, option_names[index]));
    return FAIL(ctx, QUIRE_INVALID_ARGUMENT, suggest_hint(ctx, word, "options", &names),
                "the option %s is unknown, or has no value", word);
}

/* The lines of the usage that are about one command, or all of it. */
static int print_usage(FILE *to, const char *command) {
    Slice rest = resource_get("cli/usage.txt"), line;
    while (slice_split(&line, &rest, '\n') && rest.data) {
        Slice words = slice_trim(line);
        words = slice_from(words, slice_starts(words, "quire ") ? strlen("quire ") : 0);
        if (!command ||
            (slice_starts(line, "  ") && slice_starts(words, command) && words.data[strlen(command)] <= ' '))
            fprintf(to, "%.*s\n", SLICE_ARGS(line));
    }
    return to == stderr ? EXIT_USAGE : 0;
}

/* What follows --, or the program of exec or run, is that program's own. */
static bool asks_for_help(int count, char **words) {
    int end = text_in(words[0], "exec run") ? MIN(count, 2) : count;
    for (int at = 1; at < end && !text_equal(words[at], "--"); at++)
        if (text_in(words[at], "--help -h"))
            return true;
    return false;
}

static int run_command(Program *program, int count, char **words, bool wants_help) {
    Context *ctx = program->ctx;
    TextList names = {0};
    for (const Verb *verb = verbs; verb->name && !LIST_ADD(ctx, &names, verb->name); verb++)
        if (text_equal(verb->name, words[0]))
            return wants_help ? print_usage(stdout, words[0]) + verb_print_options(ctx, verb)
                              : verb_run(program, verb, count - 1, words + 1);
    for (size_t index = 0; index < COUNT(commands) && !LIST_ADD(ctx, &names, commands[index].name); index++)
        if (text_equal(commands[index].name, words[0]))
            return wants_help ? print_usage(stdout, words[0]) : commands[index].run(program, count - 1, words + 1);
    context_fail(ctx, QUIRE_INVALID_ARGUMENT, suggest_hint(ctx, words[0], "commands", &names), "unknown command \"%s\"",
                 words[0]);
    return program_report(program, EXIT_USAGE);
}

static int run(Program *program, int count, char **words) {
    int at = 1;
    while (at < count && (words[at][0] == '-' || text_equal(words[at], "help"))) {
        if (text_in(words[at], "--help -h help"))
            return at + 1 < count && words[at + 1][0] != '-' ? run_command(program, 1, words + at + 1, true)
                                                             : print_usage(stdout, NULL);
        if (text_equal(words[at], "--json")) {
            program->json = ++at;
            continue;
        }
        if (text_equal(words[at], "--version"))
            return printf("quire %s\n", quire_version()) < 0;
        if (!program_take_option(program, &at, count, words))
            continue;
        program_refuse_option(program, words[at], "--help --version --json");
        return program_report(program, EXIT_USAGE);
    }
    return at == count ? print_usage(stderr, NULL)
                       : run_command(program, count - at, words + at, asks_for_help(count - at, words + at));
}

int main(int count, char **words) {
    signal(SIGXFSZ, SIG_IGN); /* A write past the file size limit is then an error like a full disk. */
    /* Without it, the C library looks at this file again for each entry of a zip archive. */
    setenv("TZ", ":/etc/localtime", false);
    Call call;
    Context ctx;
    Limits limits = default_limits;
    limits.request_depth *= 8; /* Results are parsed here, and nest deeper than requests. */
    context_begin(&ctx, &call, &limits, NULL);
    Program program = {.ctx = &ctx};
    int status = run(&program, count, words);
    context_release(&ctx);
    return status;
}
