/* The command line: options, then a command. */
#include "base/resource.h"
#include "base/suggest.h"
#include "cli/program.h"

#include <signal.h>
#include <stdio.h>

static const struct {
    const char *name;
    int (*run)(Program *program, int count, char **words);
} commands[] = {
    {"call", command_call},
    {"doctor", command_doctor},
};

/* Takes one option, as "--name value" or "--name=value". */
static int take_option(Program *program, int *at, int count, char **words) {
    const char *names[] = {"--root", "--state", "--config", "--sandbox"};
    const char **values[] = {&program->root, &program->state, &program->config, &program->backend};
    const char *word = words[(*at)++], *equals = strchr(word, '=');
    for (size_t index = 0; index < COUNT(names); index++) {
        if (!slice_is((Slice){word, strcspn(word, "=")}, names[index]))
            continue;
        if (!equals && *at == count)
            return FAIL(program->ctx, QUIRE_INVALID_ARGUMENT, "See quire --help.", "%s needs a value", word);
        *values[index] = equals ? equals + 1 : words[(*at)++];
        return 0;
    }
    return FAIL(program->ctx, QUIRE_INVALID_ARGUMENT,
                suggest_hint(program->ctx, word, "options", &(TextList){names, COUNT(names), 0}), "unknown option %s",
                word);
}

static int run(Program *program, int count, char **words) {
    int at = 1;
    while (at < count && words[at][0] == '-') {
        if (text_in(words[at], "--help -h"))
            return fputs(resource_get("cli/usage.txt").data, stdout) < 0;
        if (text_equal(words[at], "--version"))
            return printf("quire %s\n", quire_version()) < 0;
        if (take_option(program, &at, count, words))
            return program_report(program, EXIT_USAGE);
    }
    if (at == count) {
        fputs(resource_get("cli/usage.txt").data, stderr);
        return EXIT_USAGE;
    }
    const char *names[COUNT(commands)];
    for (size_t index = 0; index < COUNT(commands); index++) {
        names[index] = commands[index].name;
        if (text_equal(names[index], words[at]))
            return commands[index].run(program, count - at - 1, words + at + 1);
    }
    context_fail(program->ctx, QUIRE_INVALID_ARGUMENT,
                 suggest_hint(program->ctx, words[at], "commands", &(TextList){names, COUNT(names), 0}),
                 "unknown command \"%s\"", words[at]);
    return program_report(program, EXIT_USAGE);
}

int main(int count, char **words) {
    signal(SIGXFSZ, SIG_IGN); /* A write past the file size limit is then an error like a full disk. */
    Call call;
    Context ctx;
    context_begin(&ctx, &call, &default_limits, NULL);
    Program program = {.ctx = &ctx};
    int status = run(&program, count, words);
    context_release(&ctx);
    return status;
}
