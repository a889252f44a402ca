/* What a sandbox really has, found by looking inside it. */
#include "base/resource.h"
#include "sandbox/sandbox.h"

enum { INVENTORY_MS = 60000 };

int session_run_script(Run *run, Session *session, const char *resource, const char *argument) {
    Context *ctx = session->ctx;
    const char *words[] = {"sh", "-c", resource_get(resource).data, "sh", argument};
    *run = (Run){.timeout_ms = INVENTORY_MS, .is_own = true};
    for (size_t index = 0; index < COUNT(words); index++)
        TRY(LIST_ADD(ctx, &run->argv, words[index]));
    return session_run(session, run);
}

int sandbox_inventory(Json *out, Context *ctx, const Sandbox *sandbox, bool all) {
    SCRATCH(job, ctx);
    Session *session;
    Run run;
    TRY(session_open(&session, &job, sandbox, NULL));
    TRY(session_run_script(&run, session, "sandbox/inventory.sh", all ? "all" : ""));
    Slice rest = slice_of(run.output), line, name;
    while (slice_split(&line, &rest, '\n') && slice_split(&name, &line, '=') && line.size) {
        const char *key = slice_copy(ctx, name), *value = slice_copy(ctx, line);
        if (text_in(key, "programs python_modules fonts") &&
            (!text_equal(key, "programs") || policy_allows_program(sandbox, value)))
            json_add_string(ctx, json_array_at(ctx, out, key), NULL, value);
        else if (text_in(key, "python libreoffice"))
            json_set(out, key, json_new_string(ctx, value));
    }
    return 0;
}
