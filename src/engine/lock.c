/* Passwords. They go to the sandbox on standard input, and a session's files end with it. */
#include "engine/engine.h"

enum { WRONG_PASSWORD = 3, UNKNOWN_KIND = 4, DAMAGED = 5 };

static int run_job(int *out, Context *ctx, const Engine *engine, const Input *input, const char *action,
                   const char *password) {
    SCRATCH(scratch, ctx);
    Script script = {.folder = "engine", .files = "lock.py", .argument = action, .input = slice_of(password)};
    TRY(engine_run_script(&script, &scratch, engine, input->file));
    if (script.run.exit_code == WRONG_PASSWORD)
        return FAIL(ctx, QUIRE_ENCRYPTED, "Ask the user for it. Letter case counts.", "the password does not open %s",
                    input->name);
    if (script.run.exit_code == UNKNOWN_KIND)
        return FAIL(ctx, QUIRE_ENCRYPTED, "Ask for a copy that has a plain password, or none.",
                    "%s is protected in a way that quire cannot open, such as by rights management", input->name);
    if (script.run.exit_code == DAMAGED)
        return FAIL(ctx, QUIRE_CORRUPT, "Ask for a sound copy of the file.",
                    "%s is encrypted, and is damaged or cut short", input->name);
    TRY(engine_check_script(&script, input->name));
    return session_get(out, ctx, script.session, "output");
}

int engine_unlock(int *out, Context *ctx, const Engine *engine, const Input *input, const char *password) {
    return run_job(out, ctx, engine, input, input->kind.family == FAMILY_PDF ? "open-pdf" : "open", password);
}

int engine_lock(int *out, Context *ctx, const Engine *engine, const Input *input, const char *password) {
    return run_job(out, ctx, engine, input, input->kind.family == FAMILY_PDF ? "lock-pdf" : "lock", password);
}
