/* A host with a sandbox and a redactor of its own. Usage: host WORKSPACE TOOL JSON
 *
 * Its sandbox is a table of functions that audits each command, and lets quire's bubblewrap backend do the rest. */
#include <quire/quire.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static quire_sandbox inner;

static int audit_and_spawn(quire_process *process, void *session, const quire_command *command, quire_error *error) {
    fprintf(stderr, "audit: %s\n", command->argv[0]);
    return inner.spawn(process, session, command, error);
}

static char *hide_account_numbers(void *payload, const char *text) {
    (void)payload;
    char *copy = strstr(text, "ACCT-") ? strdup(text) : NULL;
    for (char *at = copy; at && (at = strstr(at, "ACCT-")) != NULL;)
        for (at += strlen("ACCT-"); isdigit((unsigned char)*at); at++)
            *at = '#';
    return copy;
}

int main(int count, char **words) {
    quire_error error;
    if (count != 4)
        return fputs("usage: host WORKSPACE TOOL JSON\n", stderr), 2;
    if (quire_sandbox_new(&inner, "bwrap", NULL, NULL, &error))
        return fprintf(stderr, "%s\n", error.message), 2;
    quire_sandbox sandbox = inner;
    sandbox.name = "audited";
    sandbox.spawn = audit_and_spawn;

    quire_options options = {
        .version = QUIRE_OPTIONS_VERSION, .root = words[1], .sandbox = &sandbox, .redact = hide_account_numbers};
    quire_composition *quire;
    char *result = NULL;
    int status = quire_composition_new(&quire, &options, &error);
    if (!status) {
        status = quire_call(&result, quire, words[2], words[3], NULL);
        quire_composition_free(quire);
    }
    puts(result ? result : error.message);
    quire_free(result);
    inner.release(inner.self);
    return status != 0;
}
